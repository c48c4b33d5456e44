package weft.http.jdk.url;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.call.ReplyHead;
import weft.http.engine.ResponseBody;
import weft.http.wire.WireFault;

/**
 * How a connection's request ended.
 *
 * @param headers the first is the status line, whose name is null. There are none if no response came
 * @param body beside a failure, it is the error stream
 * @param failure what {@code getInputStream} throws
 */
record Answer(
        URL url,
        List<Header> headers,
        @Nullable InputStream body,
        @Nullable SSLSession tls,
        @Nullable IOException failure) {
    record Header(@Nullable String name, String value) {}

    private static final Pattern CHALLENGE = Pattern.compile("\\S++ ++40[17]");

    /** What the JDK shows of an answer without a status. It makes the response code -1. */
    private static final List<Header> NOT_HTTP = List.of(new Header("Content-type", "unknown/unknown"));

    static Answer failed(URL url, IOException failure) {
        boolean isNotHttp = failure.getCause() instanceof FetchException cause && WireFault.hasNoStatus(cause);
        return new Answer(url, isNotHttp ? NOT_HTTP : List.of(), null, null, failure);
    }

    static Answer of(URL url, ResponseBody body, boolean hidesCookies, @Nullable IOException failure) {
        ReplyHead head = body.head();
        boolean hasStream = failure == null || (head.status() >= 400 && head.declaredLength() != 0);
        return new Answer(
                url,
                new ShownHeaders(head, hidesCookies),
                hasStream ? body.failingAs(UrlFailures::translate) : null,
                head.tls(),
                failure);
    }

    /** Has one of the JDK's own connections get its response. */
    static Answer of(HttpURLConnection connection) {
        InputStream body;
        IOException failure = null;
        try {
            body = connection.getInputStream();
        } catch (IOException e) {
            body = connection.getErrorStream();
            failure = e;
        }
        List<Header> headers = new ArrayList<>();
        for (int i = 0; connection.getHeaderField(i) != null; i++) {
            headers.add(new Header(connection.getHeaderFieldKey(i), connection.getHeaderField(i)));
        }
        return new Answer(connection.getURL(), headers, body, null, failure);
    }

    /** Whether no response came, or one that still asks for a password. */
    boolean isRefusal() {
        return headers.isEmpty() || CHALLENGE.matcher(headers.getFirst().value).lookingAt();
    }

    @Nullable
    Header at(int index) {
        return index >= 0 && index < headers.size() ? headers.get(index) : null;
    }

    @Nullable
    String last(@Nullable String name) {
        for (int i = headers.size() - 1; i >= 0; i--) {
            Header header = headers.get(i);
            if (name == null ? header.name == null : name.equalsIgnoreCase(header.name)) {
                return header.value;
            }
        }
        return null;
    }

    /** In any letter case, since HTTP/2 sends in lower case what callers know as "Content-Type". */
    static Map<@Nullable String, List<String>> asMap(List<Header> headers) {
        Map<@Nullable String, List<String>> map = new TreeMap<>(Comparator.nullsFirst(String.CASE_INSENSITIVE_ORDER));
        headers.forEach(header ->
                map.computeIfAbsent(header.name, _ -> new ArrayList<>(1)).add(header.value));
        map.replaceAll((_, values) -> Collections.unmodifiableList(values));
        return Collections.unmodifiableMap(map);
    }
}
