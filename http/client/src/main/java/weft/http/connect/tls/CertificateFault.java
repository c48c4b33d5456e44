package weft.http.connect.tls;

import com.google.common.base.Throwables;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertPathValidatorException.BasicReason;
import java.security.cert.CertificateException;
import java.security.cert.PKIXReason;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.security.auth.x500.X500Principal;

/** Says in plain words why a server's certificates were refused. It decides nothing. */
public final class CertificateFault {
    private static final int MOST_NAMES = 3;
    private static final int LONGEST_QUOTE = 120;

    private CertificateFault() {}

    public static boolean isBehind(Throwable failure) {
        return causes(failure).anyMatch(CertificateException.class::isInstance);
    }

    /**
     * Says in plain words why the certificates were refused, if that can be told.
     *
     * @param chain as the server sent it
     */
    public static Optional<String> explain(Throwable failure, List<X509Certificate> chain, ServerName name) {
        if (chain.isEmpty()) {
            return Optional.empty();
        }
        if (causes(failure).anyMatch(CertificateFault::isOutOfDate)) {
            return outOfDate(chain);
        }
        if (causes(failure).anyMatch(CertificateFault::isUntrusted)) {
            // Where the JDK has to search for a path, it does not say that a date was what stood in its way.
            boolean selfSigned = isSelfSigned(chain.getFirst());
            return outOfDate(selfSigned ? List.of() : chain.subList(0, 1)).or(() -> Optional.of(untrusted(chain)));
        }
        boolean chainIsFine = causes(failure).noneMatch(CertPathValidatorException.class::isInstance);
        return chainIsFine && !name.isCoveredBy(chain.getFirst())
                ? Optional.of(wrongName(chain.getFirst(), name))
                : Optional.empty();
    }

    private static boolean isOutOfDate(Throwable cause) {
        return cause instanceof CertPathValidatorException invalid
                && (invalid.getReason() == BasicReason.EXPIRED || invalid.getReason() == BasicReason.NOT_YET_VALID);
    }

    private static boolean isUntrusted(Throwable cause) {
        return cause instanceof CertPathBuilderException
                || (cause instanceof CertPathValidatorException invalid
                        && (invalid.getReason() == PKIXReason.NO_TRUST_ANCHOR
                                || invalid.getReason() == BasicReason.INVALID_SIGNATURE));
    }

    private static Optional<String> outOfDate(List<X509Certificate> chain) {
        Instant now = Instant.now();
        for (X509Certificate each : chain) {
            String which = each.equals(chain.getFirst())
                    ? "The server's certificate"
                    : "The certificate of the authority " + quote(each.getSubjectX500Principal());
            Instant from = each.getNotBefore().toInstant();
            Instant until = each.getNotAfter().toInstant();
            if (now.isAfter(until)) {
                return Optional.of(which + " expired on " + until);
            }
            if (now.isBefore(from)) {
                return Optional.of(
                        which + " is not yet valid: it begins on " + from + ". Is this machine's clock right?");
            }
        }
        return Optional.empty();
    }

    private static String untrusted(List<X509Certificate> chain) {
        X509Certificate leaf = chain.getFirst();
        if (isSelfSigned(leaf)) {
            return "The server's certificate is self-signed, and not trusted";
        }
        if (chain.stream().noneMatch(each -> each.getSubjectX500Principal().equals(leaf.getIssuerX500Principal()))) {
            return "The server does not send the intermediate certificate of its issuer "
                    + quote(leaf.getIssuerX500Principal()) + ", or that authority is not trusted";
        }
        return "The server's certificate comes from an authority that is not trusted: "
                + quote(chain.getLast().getIssuerX500Principal());
    }

    private static String wrongName(X509Certificate leaf, ServerName name) {
        List<String> names = ServerName.namesIn(leaf);
        String fault = "The server's certificate is not for the name " + name;
        if (names.isEmpty()) {
            return fault;
        }
        String some = printable(String.join(", ", names.subList(0, Math.min(names.size(), MOST_NAMES))));
        return fault + ", but for " + some + (names.size() > MOST_NAMES ? " and others" : "");
    }

    private static boolean isSelfSigned(X509Certificate certificate) {
        return certificate.getSubjectX500Principal().equals(certificate.getIssuerX500Principal());
    }

    private static String quote(X500Principal authority) {
        return "'" + printable(authority.getName()) + "'";
    }

    /** The text is the server's, and may reach a terminal. */
    private static String printable(String text) {
        return text.substring(0, Math.min(text.length(), LONGEST_QUOTE)).replaceAll("\\p{C}", "?");
    }

    private static Stream<Throwable> causes(Throwable failure) {
        return Throwables.getCausalChain(failure).stream();
    }
}
