package weft.http.engine;

import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import weft.Generator;
import weft.Weft;
import weft.http.FetchException;
import weft.http.call.Attempt;
import weft.http.call.BodyLimit;
import weft.http.call.CallDeadline;
import weft.http.call.Caller;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.call.RealRequest;
import weft.http.call.RetryCount;
import weft.http.call.TimeBudget;
import weft.http.call.TrailRecorder;
import weft.http.connect.Pauses;
import weft.http.memory.MemoryBudget.Reservation;
import weft.http.schedule.HostScheduler;
import weft.http.schedule.Scheduling;
import weft.http.steps.Cookies;
import weft.http.steps.Decoding;
import weft.http.steps.Interceptor;
import weft.http.steps.OmittedHeaders;
import weft.http.steps.RangedResume;
import weft.http.steps.RateLimit;
import weft.http.steps.Redirects;
import weft.http.steps.Retries;
import weft.http.steps.UnaskedParts;
import weft.http.url.InvalidUrlException;
import weft.http.url.Url;
import weft.hub.Fiber;
import weft.hub.Timers;

/** Puts a fetcher together: its steps, its scheduler and its connections. For any thread. */
public final class Engine {
    /** Makes a fetch's result from its reply. */
    public interface ReplyReader<T extends @Nullable Object> {
        T read(RealReply reply) throws IOException;
    }

    private final Settings settings;
    private final HostScheduler scheduler;
    private final Pauses pauses = new Pauses();
    private final OwnHub ownHub = new OwnHub();
    private final ConnectionsByHub connections;
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    private final Retries retries;
    private final Interceptor.Chain attempt;

    public Engine(Settings settings, HostScheduler scheduler) {
        this.settings = settings;
        this.scheduler = scheduler;
        this.connections = new ConnectionsByHub(settings.connections(), pauses, ownHub);
        this.retries = new Retries(settings.retries(), pauses);
        this.attempt = Interceptor.chain(steps(), this::sendOnWire);
    }

    /** The client, from the caller down to the wire. Each retry runs down it afresh. */
    private List<Interceptor> steps() {
        List<Interceptor> steps = new ArrayList<>();
        settings.steps().forEach(step -> steps.add(new UserStep(step)));
        steps.add(settings.headers());
        steps.add(new Decoding());
        steps.add(new Redirects(settings.maxRedirects(), settings.isSecret()));
        if (settings.secretHeaders().fields().size() > 0) {
            steps.add(settings.secretHeaders());
        }
        if (!settings.logins().byHost().isEmpty()) {
            steps.add(settings.logins());
        }
        steps.add(new Cookies(settings.cookieJar()));
        steps.add(new OmittedHeaders());
        settings.wireSteps().forEach(step -> steps.add(new UserStep(step)));
        steps.add(new RangedResume(retries, this::openOnHub));

        settings.bytesPerSecond().ifPresent(rate -> steps.add(new RateLimit(rate, this::pause)));
        steps.add(new Scheduling(scheduler));
        return steps;
    }

    /** For the thread that has called the fetcher. */
    public RealCall newCall(
            RealRequest request, Caller caller, TrailRecorder trail, BodyLimit limit, Reservation memory)
            throws InvalidUrlException {
        pauses.checkOpen();
        Fiber fiber = Fiber.currentOrNull();
        if (fiber != null) {
            fiber.exitIfCancelled();
        }
        BaseUrl base = settings.baseUrl();
        RealRequest whole = base == null ? request : request.withUrl(base.complete(request.url()));
        return new RealCall(
                whole,
                whole.has(RealRequest.Option.VERBATIM) ? Url.parseVerbatim(whole.url()) : Url.parse(whole.url()),
                RealCall.Guards.NONE,
                new RealCall.Fetch(
                        caller,
                        trail,
                        limit,
                        memory,
                        CallDeadline.after(whole.options().timeout()),
                        new RetryCount()),
                new Attempt(new TimeBudget(
                        settings.connections().timeouts().untilHead(whole).attempt())));
    }

    /** The one primitive: runs the call down the steps, and returns its reply with the body unread. */
    RealReply open(RealCall call) throws FetchException {
        RealReply reply =
                runsAsItIs(call) ? retries.open(call, attempt) : openOnHub(call, same -> retries.open(same, attempt));
        CallLimits.onAbort(call, reply::abort);
        return reply;
    }

    /** Opens the call, and has the caller read and close its reply. If the body breaks off, that is done again. */
    public <T extends @Nullable Object> T read(RealCall call, ReplyReader<T> reader) throws IOException {
        while (true) {
            RealReply reply = open(call);
            try (reply) {
                return reader.read(reply);
            } catch (FetchException e) {
                CallLimits.checkNotAborted(call);
                if (call.isEventStream(reply.head())) {
                    throw e; // Its reader has acted on the events so far.
                }
                retries.throwUnlessRetried(call, e);
            }
        }
    }

    /** Like {@link #read}, for a reader of Weft's own. That can run on a hub, so a plain thread need wait only once. */
    public <T> T readOnHub(RealCall call, ReplyReader<T> reader) throws IOException {
        return runsAsItIs(call) ? read(call, reader) : forCaller(call, () -> read(call, reader));
    }

    /** Opens a connection to the call's server, unless the caller's hub has one. */
    public void preconnect(RealCall call) throws FetchException {
        call.trail().beginAttempt(call.target());
        var _ = forCaller(call, () -> {
            connections.current().preconnect(call);
            return true;
        });
    }

    /** Waits on the network's clock, or until the fetcher closes. */
    public void pause(Duration time) {
        var _ = Kills.softly(() -> onHub(() -> {
            pauses.pause(Timers.nanos(time));
            return true;
        }));
    }

    /** Opens the call for a reader that may come at any time, on any thread, or never. */
    public OpenBody openBody(RealCall call, UnaryOperator<FetchException> withTrail) throws FetchException {
        OpenBody body = new OpenBody(open(call), call, failure -> {
            pauses.checkOpen();
            CallLimits.checkNotAborted(call);
            return withTrail.apply(failure);
        });
        call.caller().handOver();
        scheduler.expectOtherThreads();
        return body;
    }

    public <T extends Serializable, R> Cursor<ListRun.Finished<R>> startList(
            Iterable<T> items, Function<T, String> urlOf, Weft.Mapper<T, R, ?> work) {
        pauses.checkOpen();
        if (Fiber.currentOrNull() == null) {
            return ownHub.relay(() -> startList(items, urlOf, work));
        }
        Generator<ListRun.Finished<R>> results =
                Generator.of(out -> new ListRun<>(scheduler, settings.lookAhead(), urlOf, work, out).run(items));
        return new Cursor<>(results.iterator(), results::close);
    }

    public boolean isWaitingForNetwork() {
        return connections.isWaitingForNetwork();
    }

    public void whenClosed(Runnable action) {
        var _ = closed.thenRun(action);
    }

    /** Fails the fetches under way. */
    public void close() {
        closed.complete(true);
        pauses.close();
        scheduler.close();
        connections.close();
        ownHub.close();
    }

    private RealReply sendOnWire(RealCall call) throws FetchException {
        PlainCaller caller = call.request().body() == null ? null : PlainCaller.ofCurrentTasklet();
        return UnaskedParts.refuse(
                call, connections.current().send(caller == null ? call : caller.withBodyOnThread(call)));
    }

    /** A tasklet's call that nothing may cut short needs no frames around it, which thousands in flight would each keep. */
    private static boolean runsAsItIs(RealCall call) {
        return !call.mayBeCutShort() && Fiber.currentOrNull() != null;
    }

    /** Does the call's work on a hub, within its limits, and the user's part of that on the calling thread. */
    private <T, X extends IOException> T forCaller(RealCall call, Weft.Computation<T, X> work)
            throws X, FetchException {
        if (Fiber.currentOrNull() != null) {
            return CallLimits.within(call, work);
        }
        Callable<T> limited = () -> CallLimits.within(call, work);
        return runsUserCode(call) ? new PlainCaller(ownHub).fetch(limited) : ownHub.run(limited);
    }

    private RealReply openOnHub(RealCall call, Interceptor.Chain work) throws FetchException {
        return forCaller(call, () -> work.send(call));
    }

    private <T, X extends Exception> T onHub(Weft.Computation<T, X> work) throws X {
        return Fiber.currentOrNull() != null ? work.compute() : ownHub.run(work::compute);
    }

    private boolean runsUserCode(RealCall call) {
        RealRequest.Body body = call.request().body();
        return !settings.steps().isEmpty()
                || !settings.wireSteps().isEmpty()
                || (body != null && body.content().runsUserCode());
    }
}
