package weft.http.engine;

import java.util.ArrayList;
import java.util.List;
import weft.http.call.Option;
import weft.http.call.RealRequest;
import weft.http.schedule.HostScheduler;
import weft.http.schedule.Scheduling;
import weft.http.steps.Cookies;
import weft.http.steps.Decoding;
import weft.http.steps.Interceptor;
import weft.http.steps.Interceptor.Chain;
import weft.http.steps.OmittedHeaders;
import weft.http.steps.RangedResume;
import weft.http.steps.RedirectPolicy;
import weft.http.steps.Redirects;
import weft.http.steps.Retries;
import weft.http.steps.SecretHeaders;
import weft.http.steps.UnaskedParts;

/** The client, as lists of steps from the caller down to the wire. Each retry runs down its list afresh. */
final class Pipelines {
    private final Settings settings;
    private final Retries retries;
    private final SecretHeaders secretHeaders;
    private final Chain standard;
    private final Chain verbatimTail;
    private final Chain verbatim;

    Pipelines(Settings settings, HostScheduler scheduler, Retries retries, Chain wire) {
        this.settings = settings;
        this.retries = retries;
        this.secretHeaders = new SecretHeaders(settings.secrets());
        this.standard = Interceptor.chain(standardSteps(scheduler), wire);
        this.verbatimTail = Interceptor.chain(verbatimSteps(scheduler), wire);
        this.verbatim = forClient(settings.redirects(), List.of());
    }

    Chain of(RealRequest request) {
        return request.has(Option.VERBATIM) ? verbatim : standard;
    }

    /** The verbatim list, for a client that has its own rules for redirects, and its own steps for each request. */
    Chain forClient(RedirectPolicy redirects, List<Interceptor> clientSteps) {
        Chain followed = new Interceptor.Link(new Redirects(redirects), Interceptor.chain(clientSteps, verbatimTail));
        return Interceptor.chain(settings.steps(), followed);
    }

    private List<Interceptor> standardSteps(HostScheduler scheduler) {
        List<Interceptor> steps = new ArrayList<>(settings.steps());
        steps.add(settings.headers());
        steps.add(new Decoding());
        steps.add(new Redirects(settings.redirects()));
        addCredentials(steps, true);
        steps.add(new Cookies(settings.cookieJar()));
        addWireSteps(steps);
        steps.add(new UnaskedParts());
        steps.add(Crossing::step);
        steps.add(new Scheduling(scheduler, false));
        return steps;
    }

    private List<Interceptor> verbatimSteps(HostScheduler scheduler) {
        List<Interceptor> steps = new ArrayList<>();
        steps.add(settings.headers().withoutAcceptEncoding());
        addCredentials(steps, false);
        if (settings.cookieJar() != null) {
            steps.add(new Cookies(settings.cookieJar()));
        }
        addWireSteps(steps);
        steps.add(Crossing::step);
        steps.add(new Scheduling(scheduler, true));
        return steps;
    }

    private void addCredentials(List<Interceptor> steps, boolean blocksOtherHosts) {
        if (settings.secrets().hasSecrets()) {
            steps.add(secretHeaders.step(blocksOtherHosts));
        }
        if (!settings.logins().byHost().isEmpty()) {
            steps.add(settings.logins());
        }
    }

    private void addWireSteps(List<Interceptor> steps) {
        steps.add(new OmittedHeaders());
        steps.addAll(settings.wireSteps());
        steps.add(new RangedResume(retries, call -> of(call.request()).send(call)));
        if (settings.rateLimit() != null) {
            steps.add(settings.rateLimit());
        }
    }
}
