package weft.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weft.it.CommandFixture;
import weft.it.Program;

/** The command judges certificates alike, whether the arithmetic is the JDK's or native. */
class CommandCertificatesTest extends CommandFixture {
    private final List<HttpsServer> servers = new ArrayList<>();

    @AfterEach
    void stopServers() {
        servers.forEach(server -> server.stop(0));
    }

    private static HeldCertificate.Builder certificate(boolean rsa) {
        return rsa ? new HeldCertificate.Builder().rsa2048() : new HeldCertificate.Builder().ecdsa256();
    }

    private String serve(HeldCertificate leaf, HeldCertificate issuer) throws IOException {
        return serve(new HandshakeCertificates.Builder()
                .heldCertificate(leaf, issuer.certificate())
                .build()
                .sslContext());
    }

    private String serve(SSLContext identity) throws IOException {
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
        servers.add(server);
        server.setHttpsConfigurator(new HttpsConfigurator(identity));
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        server.start();
        return "https://127.0.0.1:" + server.getAddress().getPort() + "/";
    }

    @ParameterizedTest
    @CsvSource({"true,true", "true,false", "false,false"})
    void onlyASoundChainForTheRightNameIsTrusted(boolean isNative, boolean rsa) throws Exception {
        HeldCertificate root =
                certificate(rsa).certificateAuthority(1).commonName("root").build();
        HeldCertificate issuer = certificate(rsa)
                .certificateAuthority(0)
                .commonName("issuer")
                .signedBy(root)
                .build();
        HeldCertificate impostorsRoot =
                certificate(rsa).certificateAuthority(1).commonName("root").build();
        HeldCertificate impostor = certificate(rsa)
                .certificateAuthority(0)
                .commonName("issuer")
                .signedBy(impostorsRoot)
                .build();
        HeldCertificate noAuthority =
                certificate(rsa).commonName("customer").signedBy(root).build();
        KeyPair keys = certificate(rsa).build().keyPair();
        Function<HeldCertificate, HeldCertificate.Builder> leaf = signer -> new HeldCertificate.Builder()
                .keyPair(keys)
                .addSubjectAlternativeName("127.0.0.1")
                .signedBy(signer);
        HeldCertificate sound = leaf.apply(issuer).build();

        List<String> urls = List.of(
                serve(sound, issuer),
                serve(leaf.apply(issuer).validityInterval(0, 1000).build(), issuer),
                serve(
                        certificate(rsa)
                                .addSubjectAlternativeName("other.test")
                                .signedBy(issuer)
                                .build(),
                        issuer),
                serve(leaf.apply(impostor).build(), impostor),
                serve(leaf.apply(noAuthority).build(), noAuthority),
                serve(
                        new HeldCertificate(
                                new KeyPair(keys.getPublic(), impostor.keyPair().getPrivate()), sound.certificate()),
                        issuer));
        Path trusted = Files.writeString(folder.resolve("root.pem"), root.certificatePem());
        List<String> command = command("--cacert", trusted.toString(), "--retry=0");
        command.add(1, "-Dweft.native.crypto=" + isNative);
        command.addAll(urls);

        Program program = Program.run(command, new byte[0]);
        assertThat(column(program, "/error/code"))
                .as(program.err())
                .containsExactly("", "tls", "tls", "tls", "tls", "tls");
    }

    @ParameterizedTest
    @CsvSource({"prime256v1, ''", "secp256k1, tls", "secp224r1, tls", "brainpoolP256r1, tls"})
    void nativeCryptographyTrustsNoIssuerOnACurveThatTheJdkRefuses(String curve, String error) throws Exception {
        String certify = "req -x509 -config /dev/null -days 2 -nodes -newkey ec -pkeyopt ec_paramgen_curve:";
        String authority = " -addext basicConstraints=critical,CA:true";
        openssl(certify + "prime256v1 -subj /CN=root -keyout root.key -out root.pem" + authority);
        openssl(certify + curve + " -subj /CN=issuer -CA root.pem -CAkey root.key -keyout issuer.key -out issuer.pem"
                + authority);
        openssl(
                certify
                        + "prime256v1 -subj /CN=leaf -CA issuer.pem -CAkey issuer.key -keyout leaf.key -out leaf.pem -addext subjectAltName=IP:127.0.0.1");
        openssl("pkcs12 -export -inkey leaf.key -in leaf.pem -certfile issuer.pem -passout pass:secret -out leaf.p12");
        KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
        keys.init(
                KeyStore.getInstance(folder.resolve("leaf.p12").toFile(), "secret".toCharArray()),
                "secret".toCharArray());
        SSLContext identity = SSLContext.getInstance("TLS");
        identity.init(keys.getKeyManagers(), null, null);

        List<String> command = command("--cacert", file("root.pem"), "--retry=0", serve(identity));
        command.add(1, "-Dweft.native.crypto=true");
        assertThat(column(Program.run(command, new byte[0]), "/error/code")).containsExactly(error);
    }

    private void openssl(String arguments) throws Exception {
        Process process = new ProcessBuilder(("openssl " + arguments).split(" "))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }
}
