package weft.http.engine;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import weft.Generator;
import weft.Weft;
import weft.http.FetchException;
import weft.http.call.Attempt;
import weft.http.call.Caller;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.call.RealRequest;
import weft.http.call.TimeBudget;
import weft.http.call.TrailRecorder;
import weft.http.connect.Pauses;
import weft.http.memory.MemoryBudget.Reservation;
import weft.http.schedule.HostScheduler;
import weft.http.schedule.Scheduling;
import weft.http.steps.Cookies;
import weft.http.steps.Decoding;
import weft.http.steps.Interceptor;
import weft.http.steps.Redirects;
import weft.http.steps.Retries;
import weft.http.url.InvalidUrlException;
import weft.http.url.Url;
import weft.hub.Fiber;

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
    private final Retries retries;

    public Engine(Settings settings, HostScheduler scheduler) {
        this.settings = settings;
        this.scheduler = scheduler;
        this.connections = new ConnectionsByHub(settings.connections(), pauses, ownHub);
        Interceptor.Chain wire = call -> connections.current().send(call);
        this.retries = new Retries(settings.retries(), pauses, Interceptor.chain(steps(), wire));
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
        steps.add(new Cookies(settings.cookieJar()));
        settings.wireSteps().forEach(step -> steps.add(new UserStep(step)));
        steps.add(new Scheduling(scheduler));
        return steps;
    }

    /** For the thread that has called the fetcher. */
    public RealCall newCall(RealRequest request, TrailRecorder trail, long maxBodySize, Reservation memory)
            throws InvalidUrlException {
        pauses.checkOpen();
        Fiber fiber = Fiber.currentOrNull();
        if (fiber != null) {
            fiber.exitIfCancelled();
        }
        return new RealCall(
                request,
                Url.parse(request.url()),
                RealCall.Guards.NONE,
                new RealCall.Fetch(Caller.current(), trail, maxBodySize, memory),
                new Attempt(new TimeBudget(settings.connections().timeouts().attempt())));
    }

    /** The one primitive: runs the call down the steps, and returns its reply with the body unread. */
    RealReply open(RealCall call) throws FetchException {
        return Fiber.currentOrNull() != null
                ? retries.open(call)
                : new PlainCaller(ownHub).fetch(() -> retries.open(call));
    }

    /** Opens the call, and has the caller read and close its reply. If the body breaks off, that is done again. */
    public <T extends @Nullable Object> T read(RealCall call, ReplyReader<T> reader) throws IOException {
        while (true) {
            RealReply reply = open(call);
            try (reply) {
                return reader.read(reply);
            } catch (FetchException e) {
                retries.throwUnlessRetried(call, e);
            }
        }
    }

    /** Like {@link #read}, for a reader of Weft's own. That can run on a hub, so a plain thread need wait only once. */
    public <T> T readOnHub(RealCall call, ReplyReader<T> reader) throws IOException {
        if (Fiber.currentOrNull() != null) {
            return read(call, reader);
        }
        return settings.steps().isEmpty() && settings.wireSteps().isEmpty()
                ? ownHub.call(() -> read(call, reader))
                : new PlainCaller(ownHub).fetch(() -> read(call, reader));
    }

    /** Opens the call for a reader that may come at any time, on any thread, or never. */
    public OpenBody openBody(RealCall call, UnaryOperator<FetchException> withTrail) throws FetchException {
        OpenBody body = new OpenBody(open(call), call, failure -> {
            pauses.checkOpen();
            return withTrail.apply(failure);
        });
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

    /** Fails the fetches under way. */
    public void close() {
        pauses.close();
        scheduler.close();
        connections.close();
        ownHub.close();
    }
}
