package weft.http;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.http.call.TrailRecorder;
import weft.http.engine.BaseUrl;
import weft.http.engine.Cursor;
import weft.http.engine.Engine;
import weft.http.engine.Exits;
import weft.http.engine.ListRun;
import weft.http.engine.ResponseBody;
import weft.http.engine.Settings;
import weft.http.internal.Monitor;
import weft.http.jdk.ClientBuilder;
import weft.http.jdk.url.FetcherUrlHandler;
import weft.http.schedule.HostScheduler;
import weft.http.transfer.Download;
import weft.http.transfer.EventStream;
import weft.http.url.ListedUrl;

/**
 * Fetches URLs with blocking calls. A call blocks only its own tasklet, so to fetch many at once, spawn many, or use
 * {@link #fetchAll}.
 *
 * {@snippet :
 * try (Fetcher http = Fetcher.create()) {
 *     Weft.scope(() -> urls.forEach(url -> Weft.spawn(() -> IO.println(http.get(url).status()))));
 * }
 * }
 *
 * <p>Any other thread may call too: the fetcher then runs a hub of its own. A kill, or on such a thread an interrupt, aborts
 * the request, frees its slot, and ends the call with a {@link CancellationException}. The limits hold
 * for all callers together.
 */
@SuppressWarnings("exports") // JSpecify is optional for users.
public final class Fetcher implements AutoCloseable {
    /** Reads a body as it arrives. */
    @FunctionalInterface
    public interface BodyHandler<T extends @Nullable Object> {
        /**
         * Makes the result of the fetch, on the caller's own tasklet or thread.
         *
         * @param body decoded, and readable on any thread until this returns. If it breaks off with a {@link FetchException} and a
         *     retry is left, the handler is called again with a new one, and must start afresh
         */
        T handle(ResponseHead head, InputStream body) throws IOException;
    }

    private record Numbered(long index, String url) implements Serializable, Weighed {
        @Override
        public long weight() {
            return url.length();
        }
    }

    private final Settings settings;
    private final Engine engine;

    Fetcher(Settings settings, HostScheduler scheduler, @Nullable Monitor monitor) {
        this.settings = settings;
        this.engine = new Engine(settings, scheduler, Fetcher::withTrail);
        if (monitor != null) {
            engine.whenClosed(monitor.watch(engine::usage)::close);
        }
    }

    /** A fetcher with the defaults that {@link FetcherBuilder} lists. */
    public static Fetcher create() {
        return builder().build();
    }

    public static FetcherBuilder builder() {
        return new FetcherBuilder();
    }

    /** Short for {@code send(Request.get(url))}. */
    public Response get(String url) throws FetchException {
        return send(Request.get(url));
    }

    /** See {@link #get(String)}. */
    public Response get(URI url) throws FetchException {
        return get(url.toString());
    }

    /**
     * Sends a request, follows redirects, and reads the body into memory.
     *
     * @throws FetchException if no whole response came
     */
    public Response send(Request request) throws FetchException {
        return engine.send(request.real(), (head, trail, body) -> new Response(new ResponseHead(head, trail), body));
    }

    /**
     * Sends a request, follows redirects, and returns as soon as the headers have come. The body can be read later, on any
     * thread, and the server is read only as fast as that is. Close the response: one that is dropped frees its connection
     * only when it is garbage collected, and then logs where it was opened.
     *
     * @throws FetchException if no response came
     */
    public OpenResponse open(Request request) throws FetchException {
        ResponseBody body = engine.open(request.real());
        return new OpenResponse(
                new ResponseHead(body.head(), body.fetch().trail()),
                body,
                body::close,
                body.fetch().cancellation());
    }

    /** Short for {@code open(Request.get(url))}. */
    public OpenResponse open(String url) throws FetchException {
        return open(Request.get(url));
    }

    /** Short for {@code stream(Request.get(url), handler)}. */
    public <T extends @Nullable Object> T stream(String url, BodyHandler<T> handler) throws IOException {
        return stream(Request.get(url), handler);
    }

    /**
     * Like {@link #send}, but hands the body over as a stream. The server is read only as fast as that is.
     *
     * @throws IOException a {@link FetchException}, or what the handler throws
     */
    public <T extends @Nullable Object> T stream(Request request, BodyHandler<T> handler) throws IOException {
        return engine.stream(
                request.real(),
                body -> handler.handle(
                        new ResponseHead(body.head(), body.fetch().trail()), body));
    }

    /** Short for {@code download(Request.get(url), file, (_, _) -> {})}. */
    public ResponseHead download(String url, Path file) throws FetchException {
        return download(Request.get(url), file, (_, _) -> {});
    }

    /**
     * Saves a body {@linkplain Request#asPublished as it is published}. The file is replaced only once the new one is whole.
     * After a break the download {@linkplain Request#resumable goes on} where it was, or starts afresh if the server's file has
     * changed. An attempt that got further costs no retry.
     *
     * @throws FetchException also for a status other than 2xx, and if the file cannot be written
     */
    public ResponseHead download(Request request, Path file, DownloadProgress progress) throws FetchException {
        try {
            return Exits.translating(() -> new Download(file, progress).run(this, request));
        } catch (FetchException e) {
            throw withTrail(e, new TrailRecorder());
        }
    }

    /** Short for {@code events(Request.get(url))}. */
    public Results<ServerEvent> events(String url) throws FetchException {
        return events(Request.get(url));
    }

    /**
     * Connects to a stream of server-sent events. When the connection of a GET ends, another is made, with Last-Event-ID. The
     * loop ends when the server answers 204, or the results are closed, which any thread may do. It throws {@link
     * UncheckedIOException} if the server refuses, or ten tries in a row fail. The request's time-out limits each connecting.
     *
     * @throws FetchException if the first connection brings no event stream
     */
    public Results<ServerEvent> events(Request request) throws FetchException {
        EventStream events = EventStream.open(this, request, (each, time) -> engine.pause(each.real(), time));
        return new Results<>(events, events::close);
    }

    /** Opens a connection for such a request, unless there is one, and sends nothing on it. */
    public void preconnect(Request request) throws FetchException {
        engine.preconnect(request.real());
    }

    /** Gets every URL of a list, which {@link #map} schedules. Without a base URL, one that has no scheme means https. */
    public Results<Fetched> fetchAll(Iterable<String> urls) {
        AtomicLong count = new AtomicLong();
        Iterable<Numbered> numbered = () -> StreamSupport.stream(urls.spliterator(), false)
                .map(url -> new Numbered(count.getAndIncrement(), url))
                .iterator();
        return map(numbered, item -> completeListed(item.url()), item -> {
            String url = completeListed(item.url());
            try {
                return new Fetched(item.index(), item.url(), FailureBoundary.contain(url, () -> get(url)), null);
            } catch (FetchException e) {
                return new Fetched(item.index(), item.url(), null, e);
            }
        });
    }

    /**
     * Runs {@code work}, which fetches with this fetcher, for each item. The hosts take turns, so that a slow one holds
     * up no other, and if the network drops, the work waits for it. The items are read lazily.
     *
     * <p>The input and the work run in tasklets. What they throw ends the rest, and comes out of the loop.
     *
     * @param items serializable, because those past the first 10,000 that are held back wait in a file
     * @param urlOf the first URL that the work will fetch
     * @throws IllegalStateException if the fetcher has secret headers, and no {@link FetcherBuilder#headerHosts}
     */
    public <T extends Serializable, R> Results<R> map(
            Iterable<T> items, Function<T, String> urlOf, Weft.Mapper<T, R, ?> work) {
        requireHeaderHosts("a list");
        BaseUrl base = settings.baseUrl();
        Cursor<ListRun.Finished<R>> finished =
                engine.startList(items, base == null ? urlOf : urlOf.andThen(base::complete), work);
        return new Results<>(finished.mapped(ListRun.Finished::take), finished::close);
    }

    /** Like the JDK's own default client, this follows no redirect. See {@link #asHttpClient(HttpClient.Redirect)}. */
    public HttpClient asHttpClient() {
        return asHttpClient(HttpClient.Redirect.NEVER);
    }

    /**
     * A {@code java.net.http} client whose requests go through this fetcher {@linkplain Request#verbatim verbatim}, with its
     * connections, limits, headers and steps. To close it leaves the fetcher open.
     *
     * @throws IllegalStateException if the fetcher has secret headers, and no {@link FetcherBuilder#headerHosts}
     */
    public HttpClient asHttpClient(HttpClient.Redirect redirects) {
        return newHttpClientBuilder().followRedirects(redirects).build();
    }

    /**
     * For a library that takes a builder. Its clients are like those of {@link #asHttpClient()}, and what is set on it takes the
     * place of this fetcher's proxy, trust and connect time-out.
     *
     * @throws IllegalStateException as {@link #asHttpClient(HttpClient.Redirect)} does
     */
    public HttpClient.Builder newHttpClientBuilder() {
        requireHeaderHosts("other people's code");
        return ClientBuilder.of(engine);
    }

    /**
     * Has {@code URL.openConnection()} use this fetcher {@linkplain Request#verbatim verbatim}, for every http and https URL
     * that is made from now on, in the whole JVM. That lasts until the fetcher is closed, or another is installed.
     *
     * @throws IllegalStateException if the fetcher has secret headers, and no {@link FetcherBuilder#headerHosts}
     */
    public void installAsUrlHandler() {
        requireHeaderHosts("other people's code");
        engine.whenClosed(FetcherUrlHandler.install(engine));
    }

    /** A snapshot of the hosts that have a connection or a request, sorted by name. Thread-safe, and waits for no hub. */
    public Map<String, HostUsage> usage() {
        return engine.usage();
    }

    /** Whether items of a {@link #map} wait, because no host can be reached or the resolver is failing. */
    public boolean isWaitingForNetwork() {
        return engine.isWaitingForNetwork();
    }

    /** Closes every connection. Fetches still under way throw IllegalStateException. */
    @Override
    public void close() {
        engine.close();
    }

    private String completeListed(String url) {
        BaseUrl base = settings.baseUrl();
        return base == null ? ListedUrl.complete(url) : base.complete(url);
    }

    private void requireHeaderHosts(String chooser) {
        if (settings.secrets().needsHosts()) {
            throw new IllegalStateException("The fetcher has secret headers, and " + chooser
                    + " must not choose who gets them. Name them with headerHosts");
        }
    }

    private static FetchException withTrail(FetchException failure, TrailRecorder trail) {
        trail.fail(failure.code().toString());
        return failure.hasTrail() ? failure : failure.after(Trail.of(trail));
    }
}
