package weft.http.secrets;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.eclipse.jetty.http.HttpFields;
import weft.http.call.Fields;

/**
 * A fetcher's secret headers, and who gets them.
 *
 * @param isSecret tests a header's name in lower case
 */
@SuppressWarnings("exports") // The modules that get this package use headers(), and need no Jetty.
public record SecretPolicy(HttpFields fields, Predicate<String> isSecret, HeaderHosts hosts) {
    /** As they are sent, by their names in lower case. */
    public Map<String, List<String>> headers() {
        return Fields.toMap(fields);
    }

    public boolean hasSecrets() {
        return fields.size() > 0;
    }

    /** Whether the URLs that are asked for would decide who gets a secret. */
    public boolean needsHosts() {
        return hasSecrets() && hosts.isUnset();
    }
}
