package weft.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import weft.cli.report.Failure;
import weft.store.StoreException;

/** The TLS contexts behind {@code --cacert} and {@code -k}. */
final class Trust {
    private Trust() {}

    static SSLContext only(Path certificates) throws Failure, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        try (InputStream file = Files.newInputStream(certificates)) {
            store.load(null, null);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(file)) {
                store.setCertificateEntry("trusted-" + store.size(), certificate);
            }
        } catch (IOException e) {
            throw StoreException.cannotRead(certificates, e);
        } catch (CertificateException _) {
            // Reported below, like an empty file.
        }
        if (store.size() == 0) {
            throw Failure.badInput(certificates + " is not a file of PEM certificates");
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return context(factory.getTrustManagers());
    }

    static SSLContext anyone() throws GeneralSecurityException {
        return context(SslContextFactory.TRUST_ALL_CERTS);
    }

    private static SSLContext context(TrustManager[] trust) throws GeneralSecurityException {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust, null);
        return context;
    }
}
