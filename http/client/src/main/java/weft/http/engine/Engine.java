package weft.http.engine;

import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import weft.Generator;
import weft.TaskletExit;
import weft.Weft;
import weft.http.FetchException;
import weft.http.HostUsage;
import weft.http.call.Attempt;
import weft.http.call.BodyLimit;
import weft.http.call.Caller;
import weft.http.call.Fetch;
import weft.http.call.FetchCancellation;
import weft.http.call.Option;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.call.RealRequest;
import weft.http.call.RetryCount;
import weft.http.call.StopSignal;
import weft.http.call.TimeBudget;
import weft.http.call.TimeoutPolicy;
import weft.http.call.TrailRecorder;
import weft.http.connect.RequestSender;
import weft.http.memory.CallerMemory;
import weft.http.memory.MemoryBudget;
import weft.http.schedule.HostScheduler;
import weft.http.schedule.ListLookups;
import weft.http.steps.Interceptor;
import weft.http.steps.RedirectPolicy;
import weft.http.steps.Retries;
import weft.http.url.InvalidUrlException;
import weft.http.url.Url;
import weft.http.wire.FetcherClosedException;
import weft.hub.Fiber;
import weft.hub.Outcome;
import weft.hub.ThreadCancellation;
import weft.hub.Timers;

/** Begins and ends a fetcher's fetches, and owns its scheduler, its connections and its hubs. Thread-safe. */
public final class Engine {
    /** Reads a body in a handler. */
    public interface Handler<T extends @Nullable Object> {
        T handle(ResponseBody body) throws IOException;
    }

    private final Settings settings;
    private final HostScheduler scheduler;
    private final BiFunction<FetchException, TrailRecorder, FetchException> attachTrail;
    private final StopSignal closed = new StopSignal();
    private final OwnHub ownHub = new OwnHub("fetcher");
    private final OwnHub spareHub = new OwnHub("fetcher-spare");
    private final MemoryBudget.Account singleCalls = MemoryBudget.heap().newAccount();
    private final ConnectionsByHub connections;
    private final Retries retries;
    private final Pipelines pipelines;
    private final ListLookups.Shared names;

    public Engine(
            Settings settings,
            HostScheduler scheduler,
            BiFunction<FetchException, TrailRecorder, FetchException> attachTrail) {
        this.settings = settings;
        this.scheduler = scheduler;
        this.attachTrail = attachTrail;
        this.connections = new ConnectionsByHub(settings.connections(), scheduler::mostWithoutSlot, ownHub);
        this.retries = new Retries(settings.retries());
        this.pipelines = new Pipelines(settings, scheduler, retries, this::sendOnWire);
        this.names = new ListLookups.Shared(this::needsLookup, retries, new AtomicInteger());
    }

    public Settings settings() {
        return settings;
    }

    /** Fetches a body into memory, and makes the result from that. */
    public <T> T send(RealRequest request, WholeBody.Result<T> result) throws FetchException {
        Caller caller = Caller.current();
        long limit = Math.min(settings.bodyLimit().usual(), settings.maxBodyInMemory());
        RealCall call = newCall(request, caller, BodyLimit.of(limit), caller.memory(singleCalls));
        Fetch fetch = call.fetch();
        return read(call, reply -> result.of(reply.head(), fetch.trail(), WholeBody.read(fetch, reply)));
    }

    /** Also throws the handler's own IOException. */
    public <T extends @Nullable Object> T stream(RealRequest request, Handler<T> handler) throws FetchException {
        Caller caller = Caller.current();
        CallerMemory memory = caller.memory(singleCalls);
        RealCall call = newCall(request, caller, streamedLimit(caller), memory);
        return read(call, reply -> {
            caller.enterHandler();
            // In a list, the slots also bound how many handlers run at once.
            ResponseBody body = new ResponseBody(call.fetch(), reply, !caller.isDispatched());
            CallerMemory outer = caller.shareMemory(memory);
            try {
                return handler.handle(body);
            } finally {
                caller.shareMemory(outer);
                body.release();
            }
        });
    }

    /** For a reader that may come at any time, on any thread, or never. */
    public ResponseBody open(RealRequest request) throws FetchException {
        return open(request, pipelines.of(request));
    }

    /** Opens a verbatim request for another client. See {@link Pipelines#forClient}. */
    public ResponseBody open(RealRequest request, RedirectPolicy redirects, List<Interceptor> clientSteps)
            throws FetchException {
        return open(request, pipelines.forClient(redirects, clientSteps));
    }

    /** Opens a connection to the request's server, unless the caller's hub has one. */
    public void preconnect(RealRequest request) throws FetchException {
        RealCall call = newCall(request, Caller.current(), settings.bodyLimit(), new CallerMemory(singleCalls));
        call.trail().beginAttempt(call.target());
        try {
            var _ = call.fetch()
                    .hub()
                    .run(() -> call.cancellation().guard(() -> {
                        connections.current().sender().preconnect(call);
                        return true;
                    }));
        } catch (Throwable thrown) {
            throw failed(call.trail(), thrown);
        }
    }

    /** Waits on the network's clock, unless the request is aborted or the fetcher closes. */
    public void pause(RealRequest request, Duration time) {
        FetchCancellation cancellation = new FetchCancellation(null, request.aborts(), closed);
        var _ = Exits.translating(
                () -> crossingFor(Caller.current()).run(() -> cancellation.sleep(Timers.nanos(time))));
    }

    public <T extends Serializable, R> Cursor<ListRun.Finished<R>> startList(
            Iterable<T> items, Function<T, String> urlOf, Weft.Mapper<T, R, ?> work) {
        if (closed.hasFired()) {
            throw new FetcherClosedException();
        }
        if (Fiber.currentOrNull() == null) {
            return Relay.start(ownHub, () -> startList(items, urlOf, work));
        }
        Generator<ListRun.Finished<R>> results =
                Generator.of(out -> new ListRun<>(scheduler, names, settings.lookAhead(), urlOf, work, out).run(items));
        return new Cursor<>(results.iterator(), results::close);
    }

    public Map<String, HostUsage> usage() {
        Map<String, HostUsage> usage = new TreeMap<>(scheduler.usage());
        connections.openByHost().forEach((host, open) -> usage.merge(host, new HostUsage(open, 0, 0), HostUsage::plus));
        return Collections.unmodifiableMap(usage);
    }

    public boolean isWaitingForNetwork() {
        return connections.isWaitingForNetwork() || names.waitingLists().get() > 0;
    }

    public void whenClosed(Runnable action) {
        closed.addListener(action);
        if (closed.hasFired()) {
            action.run();
        }
    }

    /** Fails the fetches under way. */
    public void close() {
        closed.fire();
        scheduler.close();
        connections.close();
        ownHub.close();
        spareHub.close();
    }

    private RealCall newCall(RealRequest request, Caller caller, BodyLimit limit, CallerMemory memory)
            throws FetchException {
        TrailRecorder trail = TrailRecorder.forFetch(request.method());
        try {
            FetchCancellation cancellation =
                    new FetchCancellation(request.get(Option.TIMEOUT), request.aborts(), closed);
            cancellation.throwIfCancelled();
            ThreadCancellation.throwIfInterrupted();
            BaseUrl base = settings.baseUrl();
            RealRequest whole = base == null ? request : request.withUrl(base.complete(request.url()));
            boolean verbatim = request.has(Option.VERBATIM);
            TimeoutPolicy timeouts = settings.connections().timeouts();
            Fetch fetch = new Fetch(
                    caller,
                    crossingFor(caller),
                    cancellation,
                    trail,
                    new RetryCount(),
                    memory,
                    verbatim ? timeouts.withoutDefaults() : timeouts,
                    verbatim ? limit.withoutDefault() : limit,
                    verbatim);
            Url target = verbatim ? Url.parseVerbatim(whole.url()) : Url.parse(whole.url());
            Attempt attempt =
                    new Attempt(new TimeBudget(fetch.timeouts().untilHead(whole).attempt()));
            return new RealCall(whole, target, RealCall.Guards.NONE, fetch, attempt);
        } catch (InvalidUrlException e) {
            throw failed(trail, new FetchException(FetchException.Code.INVALID_URL, String.valueOf(e.getMessage())));
        } catch (TaskletExit | FetchCancellation.Exit exit) {
            throw failed(trail, exit);
        }
    }

    /** A host that has a connection will likely need no other. */
    private boolean needsLookup(RealCall call) {
        return !connections.isOpenTo(call.target().host())
                && settings.connections().needsLookup(call);
    }

    private Crossing crossingFor(Caller caller) {
        Fiber fiber = Fiber.currentOrNull();
        return new Crossing(caller, fiber == null ? null : fiber.hub(), ownHub, spareHub);
    }

    /** An endless event stream would keep a list from ever ending. */
    private BodyLimit streamedLimit(Caller caller) {
        return caller.isDispatched() ? BodyLimit.of(settings.bodyLimit().usual()) : settings.bodyLimit();
    }

    /** Has the reader make the result from the reply. If the body breaks off and a retry is left, it is called again. */
    private <T extends @Nullable Object> T read(RealCall call, Weft.Mapper<RealReply, T, IOException> reader)
            throws FetchException {
        try {
            while (true) {
                RealReply reply = retries.open(call, pipelines.of(call.request()));
                try (reply) {
                    return reader.apply(reply);
                } catch (FetchException e) {
                    // The reader of an event stream has acted on its events.
                    if (call.isEventStream(reply.head()) || !retries.isRetried(call, e)) {
                        throw e;
                    }
                }
            }
        } catch (Throwable thrown) {
            throw failed(call.trail(), thrown);
        } finally {
            call.trail().end();
        }
    }

    private ResponseBody open(RealRequest request, Interceptor.Chain steps) throws FetchException {
        Caller caller = Caller.current();
        RealCall call = newCall(request, caller, streamedLimit(caller), new CallerMemory(singleCalls));
        TrailRecorder trail = call.trail();
        try {
            RealReply reply = retries.open(call, steps);
            caller.handOver();
            scheduler.expectOtherThreads();
            return new ResponseBody(call.fetch(), reply, true)
                    .failingAs(thrown -> readFailed(trail, thrown))
                    .outlivingItsCall(call.target());
        } catch (Throwable thrown) {
            throw failed(trail, thrown);
        }
    }

    private Exception readFailed(TrailRecorder trail, Exception thrown) {
        if (thrown instanceof FetchException failure) {
            return closed.hasFired() ? new FetcherClosedException() : attachTrail.apply(failure, trail);
        }
        return thrown;
    }

    private RealReply sendOnWire(RealCall call) throws FetchException {
        RealRequest request = call.request();
        return (request.isStreamed() ? call.fetch().hub().run(() -> senderFor(request)) : senderFor(request))
                .send(call);
    }

    /** A pinned tasklet finds that out at its first wait, and starts again elsewhere. Only a GET may have been sent by then. */
    private RequestSender senderFor(RealRequest request) {
        if (request.body() != null || !request.method().equals("GET")) {
            Fiber.current("A fetch").requireUnpinned("a response");
        }
        return connections.current().sender();
    }

    /** Write {@code throw failed(trail, e)}. Whatever is no FetchException is thrown from here. */
    private FetchException failed(TrailRecorder trail, Throwable thrown) {
        Throwable translated = Exits.translate(thrown);
        if (translated instanceof FetchException failure) {
            return attachTrail.apply(failure, trail);
        }
        throw Outcome.rethrow(translated);
    }
}
