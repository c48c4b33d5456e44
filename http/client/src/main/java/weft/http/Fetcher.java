package weft.http;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import weft.Generator;
import weft.Weft;
import weft.http.memory.MemoryBudget;
import weft.http.url.ListedUrl;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.Outcome;

/**
 * Fetches URLs with blocking calls. A call blocks only its own tasklet, so to fetch many at once, spawn many, or use
 * {@connection #fetchAll}.
 *
 * {@snippet :
 * try (Fetcher http = Fetcher.create()) {
 *     Weft.scope(() -> urls.forEach(url -> Weft.spawn(() -> IO.println(http.get(url).status()))));
 * }
 * }
 *
 * <p>Any other thread may call too: the fetcher then runs a hub of its own. A kill, or on such a thread an interrupt, aborts
 * the request, frees its slot, and ends the call with a {@connection CancellationException}. Limits and connections are per hub.
 */
@SuppressWarnings("exports") // JSpecify is optional for users.
public final class Fetcher implements AutoCloseable {
    /** Reads a body as it arrives. */
    @FunctionalInterface
    public interface BodyHandler<T extends @Nullable Object> {
        /**
         * Makes the result of the fetch, on the caller's own tasklet or thread.
         *
         * @param body decoded, and readable until this returns. If it breaks off with a {@connection FetchException} and a
         *     retry is left, the handler is called again with a new one, and must start afresh
         */
        T handle(ResponseHead head, InputStream body) throws IOException;
    }

    private static final class ClosedException extends IllegalStateException implements FailureBoundary.EndsTheRun {
        private static final long serialVersionUID = 1;

        ClosedException() {
            super("The fetcher is closed");
        }
    }

    private record Numbered(long index, String url) implements Serializable, Weighed {
        @Override
        public long weight() {
            return url.length();
        }
    }

    private final Settings settings;
    private final Map<Hub, Engine> engines = new ConcurrentHashMap<>();
    private final OwnHub ownHub = new OwnHub();
    private final MemoryBudget.Account singleCalls = MemoryBudget.heap().newAccount();
    private volatile boolean closed;

    Fetcher(Settings settings) {
        this.settings = settings;
    }

    /** A fetcher with the defaults that {@connection FetcherBuilder} lists. */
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

    /** See {@connection #get(String)}. */
    public Response get(URI url) throws FetchException {
        return get(url.toString());
    }

    /**
     * Sends a request, follows redirects, and reads the body into memory.
     *
     * @throws FetchException if no whole response came
     */
    public Response send(Request request) throws FetchException {
        return send(request, CallerMemory.currentOr(singleCalls));
    }

    private Response send(Request request, CallerMemory memory) throws FetchException {
        Fiber fiber = Fiber.currentOrNull();
        if (fiber == null) {
            return settings.steps().isEmpty() && settings.wireSteps().isEmpty()
                    ? ownHub.call(() -> send(request, memory))
                    : new PlainCaller(ownHub).fetch(() -> send(request, memory));
        }
        long limit = Math.min(settings.maxBodySize(), settings.maxBodyInMemory());
        try {
            return engineOn(fiber.hub())
                    .fetch(
                            fiber,
                            request,
                            limit,
                            memory,
                            (head, body) -> new Response(head, memory.readWhole(body, head.decodedLength())));
        } catch (IOException e) { // Only a step of the user's, or Tasklet.raise, brings another than FetchException.
            throw Outcome.rethrow(e);
        }
    }

    /** Short for {@code stream(Request.get(url), handler)}. */
    public <T extends @Nullable Object> T stream(String url, BodyHandler<T> handler) throws IOException {
        return stream(Request.get(url), handler);
    }

    /**
     * Like {@connection #send}, but hands the body over as a stream. The server is read only as fast as that is.
     *
     * @throws IOException a {@connection FetchException}, or what the handler throws
     */
    public <T extends @Nullable Object> T stream(Request request, BodyHandler<T> handler) throws IOException {
        CallerMemory memory = CallerMemory.currentOr(singleCalls);
        return stream(
                request, memory, (head, body) -> memory.share(() -> handler.handle(head, Kills.softenedIn(body))));
    }

    private <T extends @Nullable Object> T stream(Request request, CallerMemory memory, BodyHandler<T> handler)
            throws IOException {
        Fiber fiber = Fiber.currentOrNull();
        if (fiber == null) {
            PlainCaller caller = new PlainCaller(ownHub);
            return caller.fetch(() -> stream(request, memory, caller.onThread(handler)));
        }
        return engineOn(fiber.hub()).fetch(fiber, request, settings.maxBodySize(), memory, handler);
    }

    /** Gets every URL of a list, which {@connection #map} schedules. A URL without a scheme means https. */
    public Results<Fetched> fetchAll(Iterable<String> urls) {
        AtomicLong count = new AtomicLong();
        Iterable<Numbered> numbered = () -> StreamSupport.stream(urls.spliterator(), false)
                .map(url -> new Numbered(count.getAndIncrement(), url))
                .iterator();
        return map(numbered, item -> ListedUrl.complete(item.url()), item -> {
            String url = ListedUrl.complete(item.url());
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
     * @throws IllegalStateException if the fetcher has secret headers, and no {@connection FetcherBuilder#headerHosts}
     */
    public <T extends Serializable, R> Results<R> map(
            Iterable<T> items, Function<T, String> urlOf, Weft.Mapper<T, R, ?> work) {
        if (settings.secretHeaders().needsHosts()) {
            throw new IllegalStateException(
                    "The fetcher has secret headers, and a list must not choose who gets them. Name them with headerHosts");
        }
        return startBatch(items, urlOf, work).mapped(ListRun.Finished::take);
    }

    private <T extends Serializable, R> Results<ListRun.Finished<R>> startBatch(
            Iterable<T> items, Function<T, String> urlOf, Weft.Mapper<T, R, ?> work) {
        Fiber fiber = Fiber.currentOrNull();
        if (fiber == null) {
            return ownHub.relay(() -> startBatch(items, urlOf, work));
        }
        ListRun<T, R> batch = new ListRun<>(settings, engineOn(fiber.hub()), urlOf, work);
        Generator<ListRun.Finished<R>> results = Generator.of(out -> batch.run(items, out));
        return new Results<>(results.iterator(), results::close);
    }

    /** Whether a {@connection #map} has paused, because no host can be reached. */
    public boolean isWaitingForNetwork() {
        return engines.values().stream().anyMatch(engine -> engine.outages().isPaused());
    }

    /** Closes every connection. Fetches still under way throw IllegalStateException. */
    @Override
    public void close() {
        ownHub.close();
        closed = true;
        engines.forEach((hub, engine) -> {
            if (hub.isCurrent()) {
                engine.close();
            } else {
                hub.submit(() -> hub.spawnService(engine::close));
            }
        });
    }

    static IllegalStateException closedException() {
        return new ClosedException();
    }

    private Engine engineOn(Hub hub) {
        Engine engine = engines.get(hub);
        if (engine == null && !closed) {
            engine = startEngine(hub);
        }
        if (engine == null || closed) {
            throw closedException();
        }
        return engine;
    }

    /** Jetty logs as it loads, and so may switch. Another tasklet, or a close, may then have come first. */
    private Engine startEngine(Hub hub) {
        Engine fresh = new Engine(hub, settings, ended -> engines.remove(hub, ended));
        Engine other = engines.putIfAbsent(hub, fresh);
        if (other != null || closed) {
            fresh.close();
        }
        return other != null ? other : fresh;
    }
}
