package weft.http.connect.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.net.InternetDomainName;
import java.net.InetAddress;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.StandardConstants;
import org.jspecify.annotations.Nullable;
import weft.http.url.Url;

/**
 * The name that a TLS server is asked for, and that its certificate must cover. The JDK neither sends nor matches a name that
 * is no strict host name, such as {@code my_shop.example.com}, although DNS and browsers take it. Such a name is matched here.
 */
public final class ServerName {
    private static final int DNS_NAME = 2;
    private static final int IP_ADDRESS = 7;

    private final String name;
    private final @Nullable SNIServerName indication;
    private final boolean matchedHere;

    private ServerName(String name, @Nullable SNIServerName indication, boolean matchedHere) {
        this.name = name;
        this.indication = indication;
        this.matchedHere = matchedHere;
    }

    public static ServerName of(Url url) {
        String host = url.bareHost();
        if (url.hasLiteralAddress()) {
            return new ServerName(host, null, false);
        }
        String name = host.endsWith(".") ? host.substring(0, host.length() - 1) : host;
        try {
            return new ServerName(name, new SNIHostName(name), false);
        } catch (IllegalArgumentException _) {
            return new ServerName(name, new LooseHostName(name), true);
        }
    }

    /** Whether the caller has to ask {@link #isCoveredBy}. The context still judges the chain. */
    public boolean isMatchedHere() {
        return matchedHere;
    }

    /** The same name, for the context to match. Only a context that checks no names lets a loose one pass. */
    public ServerName leftToContext() {
        return new ServerName(name, indication, false);
    }

    public void applyTo(SSLParameters parameters) {
        parameters.setServerNames(indication == null ? List.of() : List.of(indication));
        parameters.setEndpointIdentificationAlgorithm(matchedHere ? "" : "HTTPS");
    }

    /** As in RFC 9525: only the alternative names count, and a wildcard stands for all of the first label. */
    public boolean isCoveredBy(X509Certificate certificate) {
        if (indication == null) {
            InetAddress address = InetAddress.ofLiteral(name);
            return alternativeNames(certificate, IP_ADDRESS).contains(address.getHostAddress());
        }
        List<String> covered = alternativeNames(certificate, DNS_NAME);
        int dot = name.indexOf('.');
        boolean mayBeWild = dot > 0 && !isRegistry(name.substring(dot + 1));
        return covered.contains(name) || (mayBeWild && covered.contains("*" + name.substring(dot)));
    }

    /** The names and addresses that a certificate is for. */
    static List<String> namesIn(X509Certificate certificate) {
        List<String> names = alternativeNames(certificate, DNS_NAME);
        return names.isEmpty() ? alternativeNames(certificate, IP_ADDRESS) : names;
    }

    @Override
    public String toString() {
        return name;
    }

    /** No one owns all the names under com or co.uk. Under github.io someone does, though it is a public suffix too. */
    private static boolean isRegistry(String domain) {
        return !domain.contains(".")
                || (InternetDomainName.isValid(domain)
                        && InternetDomainName.from(domain).isRegistrySuffix());
    }

    private static List<String> alternativeNames(X509Certificate certificate, int kind) {
        try {
            Collection<List<?>> all = certificate.getSubjectAlternativeNames();
            return all == null
                    ? List.of()
                    : all.stream()
                            .filter(entry -> entry.getFirst().equals(kind))
                            .map(entry -> String.valueOf(entry.get(1)).toLowerCase(Locale.ROOT))
                            .toList();
        } catch (CertificateParsingException _) {
            return List.of();
        }
    }

    private static final class LooseHostName extends SNIServerName {
        LooseHostName(String name) {
            super(StandardConstants.SNI_HOST_NAME, name.getBytes(US_ASCII));
        }
    }
}
