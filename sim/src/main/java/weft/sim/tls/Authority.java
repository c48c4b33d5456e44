package weft.sim.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import javax.security.auth.x500.X500Principal;

/**
 * Issues the hosts' certificates. Its key is made afresh in each JVM, and only simulations trust it. The keys are Ed25519,
 * whose signatures all have one length, so that a handshake is the same on every run.
 */
public final class Authority {
    private static final String ALGORITHM = "Ed25519";
    private static final byte[] ALGORITHM_ID = Der.sequence(Der.ofHex(Der.OBJECT_ID, "2b6570"));
    private static final String BASIC_CONSTRAINTS = "551d13";
    private static final String ALTERNATIVE_NAMES = "551d11";
    private static final int VERSION = 0xA0;
    private static final int EXTENSIONS = 0xA3;
    private static final int DNS_NAME = 0x82;
    private static final int IP_ADDRESS = 0x87;
    private static final char[] NO_PASSWORD = {};

    /** No ticket may last so long, and so none is issued. Their sizes vary. */
    private static final int SESSION_SECONDS = 8 * 24 * 3600;

    private static final int MOST_REMEMBERED = 1000;

    private static final X500Principal NAME = new X500Principal("CN=Weft simulation");
    private static final KeyPair KEYS = newKeys();
    private static final KeyPair HOST_KEYS = newKeys();
    private static final X509Certificate ROOT =
            issue(NAME, KEYS, extension(BASIC_CONSTRAINTS, Der.sequence(Der.ofHex(Der.BOOLEAN, "ff"))));
    private static final X509TrustManager TRUST = trustInRoot();
    private static final Map<String, KeyManager[]> IDENTITIES = new ConcurrentHashMap<>();

    private Authority() {}

    public static X509TrustManager trustManager() {
        return TRUST;
    }

    public static X509Certificate root() {
        return ROOT;
    }

    /** Whether it is a host's certificate. */
    public static boolean hasIssued(X509Certificate certificate) {
        try {
            certificate.verify(KEYS.getPublic());
            return true;
        } catch (GeneralSecurityException _) {
            return false;
        }
    }

    /** Shows that host's certificate, as a server or as a client, and trusts every other host's. */
    public static SSLContext contextOf(String name, InetAddress address) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(identityOf(name, address), new TrustManager[] {TRUST}, null);
            context.getServerSessionContext().setSessionTimeout(SESSION_SECONDS);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw unsupported(e);
        }
    }

    private static KeyManager[] identityOf(String name, InetAddress address)
            throws GeneralSecurityException, IOException {
        String key = name + "/" + address.getHostAddress();
        KeyManager[] known = IDENTITIES.get(key);
        if (known != null) {
            return known;
        }
        byte[] names = Der.sequence(
                Der.of(DNS_NAME, name.replace(':', '-').getBytes(US_ASCII)),
                Der.of(IP_ADDRESS, address.getAddress()),
                Der.of(DNS_NAME, "localhost".getBytes(US_ASCII)),
                Der.ofHex(IP_ADDRESS, "7f000001"));
        Certificate leaf =
                issue(new X500Principal("CN=\"" + name + "\""), HOST_KEYS, extension(ALTERNATIVE_NAMES, names));
        KeyStore store = emptyStore();
        store.setKeyEntry("host", HOST_KEYS.getPrivate(), NO_PASSWORD, new Certificate[] {leaf});
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, NO_PASSWORD);
        if (IDENTITIES.size() < MOST_REMEMBERED) {
            IDENTITIES.put(key, factory.getKeyManagers());
        }
        return factory.getKeyManagers();
    }

    /** It is valid from 2000 on, for ever. */
    private static X509Certificate issue(X500Principal subject, KeyPair keys, byte[] extension) {
        byte[] signed = Der.sequence(
                Der.of(VERSION, Der.ofHex(Der.INTEGER, "02")),
                Der.ofHex(Der.INTEGER, "01" + HexFormat.of().toHexDigits(Arrays.hashCode(extension))),
                ALGORITHM_ID,
                NAME.getEncoded(),
                Der.sequence(
                        Der.of(Der.UTC_TIME, "000101000000Z".getBytes(US_ASCII)),
                        Der.of(Der.GENERALIZED_TIME, "99991231235959Z".getBytes(US_ASCII))),
                subject.getEncoded(),
                keys.getPublic().getEncoded(),
                Der.of(EXTENSIONS, Der.sequence(extension)));
        try {
            Signature signer = Signature.getInstance(ALGORITHM);
            signer.initSign(KEYS.getPrivate());
            signer.update(signed);
            byte[] whole = Der.sequence(signed, ALGORITHM_ID, Der.of(Der.BIT_STRING, new byte[1], signer.sign()));
            return (X509Certificate)
                    CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(whole));
        } catch (GeneralSecurityException e) {
            throw unsupported(e);
        }
    }

    private static byte[] extension(String id, byte[] value) {
        return Der.sequence(Der.ofHex(Der.OBJECT_ID, id), Der.of(Der.OCTET_STRING, value));
    }

    private static X509TrustManager trustInRoot() {
        try {
            KeyStore store = emptyStore();
            store.setCertificateEntry("root", ROOT);
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(store);
            return (X509TrustManager) factory.getTrustManagers()[0];
        } catch (GeneralSecurityException | IOException e) {
            throw unsupported(e);
        }
    }

    /** Of the old kind, which spends no time on encrypting its keys. */
    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }

    private static KeyPair newKeys() {
        try {
            return KeyPairGenerator.getInstance(ALGORITHM).generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw unsupported(e);
        }
    }

    private static IllegalStateException unsupported(Exception cause) {
        return new IllegalStateException("This JVM cannot make a simulation's certificates", cause);
    }
}
