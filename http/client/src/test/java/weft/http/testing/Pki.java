package weft.http.testing;

import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.SSLContext;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;

/** A certificate authority for tests, made once per JVM. */
public final class Pki {
    public static final HeldCertificate ROOT = authority("Root").build();
    public static final HeldCertificate LOOPBACK =
            leaf("127.0.0.1", "*.test").signedBy(ROOT).build();

    private Pki() {}

    public static HeldCertificate.Builder authority(String name) {
        return new HeldCertificate.Builder().commonName(name).certificateAuthority(2);
    }

    public static HeldCertificate.Builder leaf(String... names) {
        HeldCertificate.Builder leaf = new HeldCertificate.Builder();
        List.of(names).forEach(leaf::addSubjectAlternativeName);
        return leaf;
    }

    /** Trusts the root alone. */
    public static SSLContext client() {
        return new HandshakeCertificates.Builder()
                .addTrustedCertificate(ROOT.certificate())
                .build()
                .sslContext();
    }

    public static SSLContext server(HeldCertificate leaf, X509Certificate... issuers) {
        return new HandshakeCertificates.Builder()
                .heldCertificate(leaf, issuers)
                .build()
                .sslContext();
    }
}
