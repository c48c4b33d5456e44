package weft.http.micrometer;

import io.micrometer.core.instrument.binder.http.Outcome;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.Kind;
import io.micrometer.observation.transport.SenderContext;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.UnaryOperator;
import org.eclipse.jetty.http.HttpFields;
import weft.TaskletExit;
import weft.http.FetchException;
import weft.http.call.Fields;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.engine.Exits;
import weft.http.steps.Interceptor;
import weft.http.url.Url;

/**
 * Observes each request until its head has come, since the caller may never read or close the body. It runs where the caller is, and so
 * finds the parent. The tags are those of Spring's clients, since Prometheus wants the same ones on all meters of a name.
 */
record ObservedRequests(ObservationRegistry registry, UnaryOperator<String> hostTag) implements Interceptor {
    private static final Set<String> METHODS =
            Set.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE", "CONNECT");

    @Override
    public RealReply send(RealCall call, Chain rest) throws FetchException {
        Map<String, String> traceHeaders = new LinkedHashMap<>();
        Observation observation = describe(call, traceHeaders).start();
        RealReply reply;
        try (var _ = observation.openScope()) {
            reply = rest.send(withHeaders(call, traceHeaders));
        } catch (Throwable thrown) {
            stopFailed(observation, thrown);
            throw thrown;
        }
        return reply.closedOnFailure(() -> {
            observation
                    .lowCardinalityKeyValue("status", String.valueOf(reply.status()))
                    .lowCardinalityKeyValue(
                            "outcome", Outcome.forStatus(reply.status()).name())
                    .stop();
            return reply;
        });
    }

    /** The URL goes without its password and its query, which may hold a key. */
    private Observation describe(RealCall call, Map<String, String> traceHeaders) {
        Url url = call.target();
        String method =
                METHODS.contains(call.request().method()) ? call.request().method() : "OTHER";
        SenderContext<Map<String, String>> context = new SenderContext<>(
                (headers, name, value) -> Objects.requireNonNull(headers).put(name, value), Kind.CLIENT);
        context.setCarrier(traceHeaders);
        context.setRemoteServiceAddress(url.origin().toString());
        return Observation.createNotStarted("http.client.requests", () -> context, registry)
                .contextualName("http " + method.toLowerCase(Locale.ROOT))
                .lowCardinalityKeyValue(HostGauges.HOST_TAG, hostTag.apply(url.host()))
                .lowCardinalityKeyValue("method", method)
                .lowCardinalityKeyValue("uri", "none")
                .lowCardinalityKeyValue("status", "CLIENT_ERROR")
                .lowCardinalityKeyValue("outcome", Outcome.UNKNOWN.name())
                .lowCardinalityKeyValue("exception", "none")
                .highCardinalityKeyValue("http.url", url.origin() + url.path());
    }

    private static RealCall withHeaders(RealCall call, Map<String, String> headers) {
        if (headers.isEmpty()) {
            return call;
        }
        HttpFields.Mutable fields = HttpFields.build(call.request().fields());
        headers.forEach((name, value) -> {
            if (!call.request().omittedHeaders().contains(name.toLowerCase(Locale.ROOT))) {
                fields.put(Fields.checked(name, value));
            }
        });
        return call.withFields(fields);
    }

    private static void stopFailed(Observation observation, Throwable thrown) {
        Throwable seenByCaller = thrown instanceof TaskletExit
                ? new CancellationException("The tasklet was killed")
                : Exits.translate(thrown);
        observation
                .lowCardinalityKeyValue("status", seenByCaller instanceof FetchException ? "IO_ERROR" : "CLIENT_ERROR")
                .lowCardinalityKeyValue("exception", seenByCaller.getClass().getSimpleName())
                .error(seenByCaller)
                .stop();
    }
}
