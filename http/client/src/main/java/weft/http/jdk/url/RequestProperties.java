package weft.http.jdk.url;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A connection's request headers, kept by the JDK's rules. */
final class RequestProperties {
    private static final Set<String> RESTRICTED = Set.of(
            "access-control-request-headers",
            "access-control-request-method",
            "connection",
            "content-length",
            "content-transfer-encoding",
            "host",
            "keep-alive",
            "origin",
            "trailer",
            "transfer-encoding",
            "upgrade",
            "via");

    /** They are sent, but cannot be read back. */
    private static final Set<String> HIDDEN = Set.of("authorization", "proxy-authorization");

    private static final Pattern FOLD = Pattern.compile("\r?\n[ \t]+");

    private final Map<String, List<String>> headers = newMap();

    static Map<String, List<String>> newMap() {
        return new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    }

    /** A header with a null value, or a restricted one, is passed over. */
    void put(String name, @Nullable String value, boolean replaces) {
        String unfolded = value == null || !value.contains("\n")
                ? value
                : FOLD.matcher(value).replaceAll(" ");
        if (name.contains("\n") || name.contains(":") || (unfolded != null && unfolded.contains("\n"))) {
            throw new IllegalArgumentException("Illegal character(s) in message header");
        }
        if (isRestricted(name.toLowerCase(Locale.ROOT), value)) {
            return;
        }
        if (replaces) {
            headers.remove(name);
        }
        if (unfolded != null) {
            headers.computeIfAbsent(name, _ -> new ArrayList<>(1)).add(unfolded);
        }
    }

    @Nullable
    String last(@Nullable String name) {
        List<String> values = name == null || isHidden(name) ? null : headers.get(name);
        return values == null ? null : values.getLast();
    }

    Map<String, List<String>> visible() {
        Map<String, List<String>> visible = copy();
        visible.keySet().removeIf(RequestProperties::isHidden);
        return Collections.unmodifiableMap(visible);
    }

    Map<String, List<String>> copy() {
        Map<String, List<String>> copy = newMap();
        headers.forEach((name, values) -> copy.put(name, List.copyOf(values)));
        return copy;
    }

    private static boolean isHidden(String name) {
        return HIDDEN.contains(name.toLowerCase(Locale.ROOT));
    }

    private static boolean isRestricted(String name, @Nullable String value) {
        boolean closes = name.equals("connection") && "close".equalsIgnoreCase(value);
        return (RESTRICTED.contains(name) || name.startsWith("sec-"))
                && !closes
                && !Boolean.getBoolean("sun.net.http.allowRestrictedHeaders");
    }
}
