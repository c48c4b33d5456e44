package weft.http;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weft.TaskletExit;
import weft.http.jetty.JettyOnHub;
import weft.hub.Fiber;
import weft.hub.Hub;

/** What a fetcher needs on one hub. It goes with that hub. */
final class Engine {
    private final Settings settings;
    private final Pauses pauses;
    private final Limits limits;
    private final OutageDetector outages;
    private final ConnectionPool pool;
    private final JettyOnHub jetty;
    private final Retries retries;

    Engine(Hub hub, Settings settings, Consumer<Engine> onEnd) {
        this.settings = settings;
        this.pauses = new Pauses();
        this.limits = new Limits(hub, settings, pauses);
        this.pool = new ConnectionPool(settings);
        this.jetty = new JettyOnHub(hub, () -> {
            pool.close();
            onEnd.accept(this);
        });
        Connector connector = new Connector(hub, settings, jetty);
        this.outages = new OutageDetector(connector::canReach, pauses, OutageDetector.OutagePolicy.DEFAULT);
        this.retries = new Retries(
                settings.retries(),
                pauses,
                chain(steps(), new RequestSender(settings, pool, jetty, connector, outages)));
    }

    /** The client, from the caller down to the wire. Each retry runs down it afresh. */
    private List<Step> steps() {
        List<Step> steps = new ArrayList<>();
        settings.steps().forEach(step -> steps.add(new UserStep(step)));
        steps.add(settings.headers());
        steps.add(new Decoding());
        steps.add(new Redirects(settings.maxRedirects(), settings.isSecret()));
        if (settings.secretHeaders().fields().size() > 0) {
            steps.add(settings.secretHeaders());
        }
        steps.add(new Cookies(settings.cookieJar()));
        settings.wireSteps().forEach(step -> steps.add(new UserStep(step)));
        steps.add(limits);
        return steps;
    }

    <T extends @Nullable Object> T fetch(
            Fiber fiber, Request request, long maxBodySize, CallerMemory memory, Fetcher.BodyHandler<T> handler)
            throws IOException {
        Journal journal = new Journal(fiber, settings.timeout(), maxBodySize, memory.reservation());
        try {
            fiber.exitIfCancelled();
            T result = retries.fetch(new Call(request, Call.parse(request.url()), journal, false), handler);
            journal.end();
            return result;
        } catch (FetchException e) {
            journal.end();
            throw e.isFinal() ? e : e.after(journal.trail());
        } catch (TaskletExit exit) {
            throw Kills.soften(exit);
        }
    }

    Limits limits() {
        return limits;
    }

    OutageDetector outages() {
        return outages;
    }

    /** Fails the fetches under way. */
    void close() {
        pauses.close();
        pool.close();
        jetty.stop();
    }

    private static Step.Rest chain(List<Step> steps, Step.Rest last) {
        Step.Rest chain = last;
        for (Step step : steps.reversed()) {
            Step.Rest rest = chain;
            chain = call -> step.send(call, rest);
        }
        return chain;
    }
}
