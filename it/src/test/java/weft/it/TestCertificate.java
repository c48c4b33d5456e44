package weft.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** A self-signed certificate for the name {@code localhost} alone, made once per JVM. */
public final class TestCertificate {
    public static final String PASSWORD = "password";
    public static final Path KEY_STORE = generate();

    private TestCertificate() {}

    /** Trusts the certificate, and can serve with it. */
    public static SSLContext context() throws Exception {
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(load(), PASSWORD.toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), new X509TrustManager[] {trustManager()}, null);
        return context;
    }

    public static X509TrustManager trustManager() throws Exception {
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(load());
        return (X509TrustManager) trust.getTrustManagers()[0];
    }

    public static String pem() throws Exception {
        String encoded = Base64.getMimeEncoder()
                .encodeToString(load().getCertificate("server").getEncoded());
        return "-----BEGIN CERTIFICATE-----\n" + encoded + "\n-----END CERTIFICATE-----\n";
    }

    private static KeyStore load() throws Exception {
        return KeyStore.getInstance(KEY_STORE.toFile(), PASSWORD.toCharArray());
    }

    private static Path generate() {
        try {
            Path folder = Files.createTempDirectory("weft-certificate");
            Path store = folder.resolve("server.p12");
            folder.toFile().deleteOnExit();
            store.toFile().deleteOnExit();
            String keytool =
                    Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
            List<String> command = new ArrayList<>(List.of(keytool, "-genkeypair", "-keystore", store.toString()));
            command.addAll(List.of("-storepass", PASSWORD, "-alias", "server", "-keyalg", "EC"));
            command.addAll(List.of("-dname", "CN=localhost", "-ext", "san=dns:localhost"));
            assertThat(Program.run(command, new byte[0]).status()).isZero();
            return store;
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }
}
