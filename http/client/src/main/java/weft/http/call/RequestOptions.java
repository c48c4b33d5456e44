package weft.http.call;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.http.call.RealRequest.Option;

/** How one request is to be fetched. Null leaves a choice to the fetcher. Each change is made to a fresh copy. */
public final class RequestOptions {
    /** The start of a body, from an earlier run. Its {@code total} length may be -1, and its type empty. */
    public record PartialDownload(Path file, String validator, long total, String type) {}

    static final RequestOptions NONE = new RequestOptions();
    public static final RequestOptions VERBATIM = NONE.verbatim();

    /** A bit for each option. They are asked for at every step, and a set would be one more object to reach. */
    private int flags;

    private Set<String> omittedHeaders = Set.of();
    private @Nullable Integer retries;
    private @Nullable Duration timeout;
    private @Nullable Duration connectTimeout;
    private @Nullable Duration idleTimeout;
    private @Nullable String proxy;
    private List<StopSignal> aborts = List.of();

    private @Nullable PartialDownload partial;

    private RequestOptions() {}

    boolean has(Option option) {
        return (flags & bit(option)) != 0;
    }

    /** In lower case. */
    public Set<String> omittedHeaders() {
        return omittedHeaders;
    }

    public @Nullable Integer retries() {
        return retries;
    }

    public @Nullable Duration timeout() {
        return timeout;
    }

    public @Nullable Duration connectTimeout() {
        return connectTimeout;
    }

    public @Nullable Duration idleTimeout() {
        return idleTimeout;
    }

    public @Nullable String proxy() {
        return proxy;
    }

    public List<StopSignal> aborts() {
        return aborts;
    }

    public @Nullable PartialDownload partial() {
        return partial;
    }

    public RequestOptions with(Option option, boolean wanted) {
        return changed(copy -> copy.flags = wanted ? flags | bit(option) : flags & ~bit(option));
    }

    public RequestOptions verbatim() {
        return changed(copy -> {
            copy.flags |= bit(Option.VERBATIM) | bit(Option.NO_REDIRECTS) | bit(Option.UNDECODED);
            copy.retries = 0;
        });
    }

    public RequestOptions omitting(String header, boolean wanted) {
        return changed(copy -> copy.omittedHeaders = with(omittedHeaders, header.toLowerCase(Locale.ROOT), wanted));
    }

    public RequestOptions withRetries(int count) {
        return changed(copy -> copy.retries = count);
    }

    public RequestOptions withTimeout(Duration limit) {
        return changed(copy -> copy.timeout = limit);
    }

    public RequestOptions withConnectTimeout(Duration limit) {
        return changed(copy -> copy.connectTimeout = limit);
    }

    public RequestOptions withIdleTimeout(Duration limit) {
        return changed(copy -> copy.idleTimeout = limit);
    }

    public RequestOptions withProxy(String url) {
        return changed(copy -> copy.proxy = url);
    }

    public RequestOptions abortedBy(StopSignal signal) {
        return changed(copy -> copy.aborts = aborts.isEmpty()
                ? List.of(signal)
                : Stream.concat(aborts.stream(), Stream.of(signal)).toList());
    }

    public RequestOptions withPartial(PartialDownload start) {
        return changed(copy -> copy.partial = start);
    }

    private RequestOptions changed(Consumer<RequestOptions> change) {
        RequestOptions copy = new RequestOptions();
        copy.flags = flags;
        copy.omittedHeaders = omittedHeaders;
        copy.retries = retries;
        copy.timeout = timeout;
        copy.connectTimeout = connectTimeout;
        copy.idleTimeout = idleTimeout;
        copy.proxy = proxy;
        copy.aborts = aborts;
        copy.partial = partial;
        change.accept(copy);
        return copy;
    }

    @SuppressWarnings("EnumOrdinal") // The bits are never stored.
    private static int bit(Option option) {
        return 1 << option.ordinal();
    }

    private static <T> Set<T> with(Set<T> set, T member, boolean wanted) {
        if (set.contains(member) == wanted) {
            return set;
        }
        Set<T> changed = new HashSet<>(set);
        var _ = wanted ? changed.add(member) : changed.remove(member);
        return changed;
    }
}
