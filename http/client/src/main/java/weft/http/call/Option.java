package weft.http.call;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** The key of one of a request's options. An option that is not set leaves the choice to the fetcher. */
@SuppressWarnings("UnusedTypeParameter") // It gives RealRequest the type of the value.
public final class Option<T> {
    private static int count;

    public static final Option<Boolean> PUBLIC_ONLY = new Option<>();
    public static final Option<Boolean> WITHOUT_SECRETS = new Option<>();
    public static final Option<Boolean> AS_PUBLISHED = new Option<>();
    public static final Option<Boolean> NO_REDIRECTS = new Option<>();
    public static final Option<Boolean> UNDECODED = new Option<>();
    public static final Option<Boolean> RESUMABLE = new Option<>();
    public static final Option<Boolean> HTTP_1 = new Option<>();
    public static final Option<Boolean> VERBATIM = new Option<>();
    /** The response gets its {@link ReplyHead.Extras}, and keeps its connection if it is closed with little left. */
    public static final Option<Boolean> FOR_URL_CONNECTION = new Option<>();
    /** The request goes over HTTP/1.1 with Expect: 100-continue, and a streamed body waits for the answer to that. */
    public static final Option<Boolean> EXPECT_CONTINUE = new Option<>();

    public static final Option<Integer> RETRIES = new Option<>();
    public static final Option<Duration> TIMEOUT = new Option<>();
    public static final Option<Duration> CONNECT_TIMEOUT = new Option<>();
    public static final Option<Duration> IDLE_TIMEOUT = new Option<>();
    public static final Option<String> PROXY = new Option<>();
    public static final Option<TlsSettings> TLS = new Option<>();
    public static final Option<PartialDownload> RESUME_FROM = new Option<>();
    static final Option<List<StopSignal>> ABORTS = new Option<>();
    static final Option<Set<String>> OMITTED_HEADERS = new Option<>();

    /** A value for each option, by its index. They are read at every step, which a map would slow. */
    static final @Nullable Object[] NONE_SET = new Object[count];

    /** The start of a body, from an earlier run. Its {@code total} length may be -1, and its type and URL path empty. */
    public record PartialDownload(Path file, String validator, long total, String type, String path) {}

    /** A request's own TLS. What is null is the fetcher's. Requests share a connection only if they have the same two objects. */
    public record TlsSettings(
            @Nullable SSLContext context, @Nullable SSLParameters parameters) {}

    final int index = count++;

    private Option() {}
}
