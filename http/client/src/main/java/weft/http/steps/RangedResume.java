package weft.http.steps;

import java.io.IOException;
import java.util.Objects;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import weft.http.FetchException;
import weft.http.call.Option;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.call.RealRequest;

/**
 * Has a resumable request's body go on where it broke off. It lies under the decoders, since a range counts coded bytes, and
 * over the scheduler, so that each further request waits for its turn.
 *
 * @param allSteps for a request that has to follow its redirects again
 */
public record RangedResume(Retries retries, Chain allSteps) implements Interceptor {

    @Override
    public boolean appliesTo(RealCall call) {
        RealRequest request = call.request();
        return request.has(Option.RESUMABLE)
                && request.method().equals("GET")
                && !request.fields().contains(HttpHeader.RANGE);
    }

    @Override
    public RealReply send(RealCall asked, Chain rest) throws FetchException {
        RealRequest request = asked.request();
        RealCall call = asked.retries().sawCodedBody()
                ? asked.withFields(HttpFields.build(request.fields()).put(HttpHeader.ACCEPT_ENCODING, "identity"))
                : asked;
        Option.PartialDownload partial = request.get(Option.RESUME_FROM);
        boolean sameFile = partial != null
                && (partial.path().isEmpty()
                        || partial.path().equals(call.target().path()));
        long start = partial != null && sameFile ? StoredStart.usableLength(partial) : 0;
        return partial == null || start == 0
                ? resumable(call, rest.send(call), rest)
                : goOn(call, partial, start, rest);
    }

    private RealReply goOn(RealCall call, Option.PartialDownload partial, long start, Chain rest)
            throws FetchException {
        FileVersion version = FileVersion.of(partial);
        // A validator holds only for its own URL, and a redirect may lead to another each time.
        byte[] tail = call.trail().redirects().isEmpty() ? new byte[0] : StoredStart.tailOf(partial.file(), start);
        RealReply reply = rest.send(call.withFields(
                version.askingFrom(start - tail.length, call.request().fields())));
        if (reply.status() != 206 && reply.status() != 416) {
            return resumable(call, reply, rest);
        }
        ResumedBody later = newBody(call, reply, version, rest);
        if (!reply.closedOnFailure(() -> later.startAt(start, tail, reply))) {
            reply.close();
            return resumable(call, rest.send(call), rest);
        }
        StoredStart body = new StoredStart(partial.file(), start, later);
        return new RealReply(reply.head().asWhole(partial.total(), partial.type()), body, body::close);
    }

    private RealReply resumable(RealCall call, RealReply reply, Chain rest) {
        if (reply.status() != 200 || hasArrived(reply) || reply.fields().contains(HttpHeader.ACCEPT_RANGES, "none")) {
            return reply;
        }
        FileVersion version = FileVersion.of(reply.head());
        if (version == null) {
            if (reply.fields().contains(HttpHeader.CONTENT_ENCODING)) {
                call.retries().noteCodedBody();
            }
            return reply;
        }
        ResumedBody body = newBody(call, reply, version, rest);
        return new RealReply(reply.head(), body, body::close);
    }

    /** A small body comes with its head, and can break off no more. */
    private static boolean hasArrived(RealReply reply) {
        try {
            return reply.body().available() == reply.head().declaredLength();
        } catch (IOException _) {
            return false;
        }
    }

    private ResumedBody newBody(RealCall call, RealReply reply, FileVersion version, Chain rest) {
        return new ResumedBody(
                call,
                reply,
                version,
                retries,
                position -> call.cancellation().guard(() -> askFrom(position, call, version, rest)));
    }

    /**
     * Asks where the body came from, since a redirect may lead to another mirror each time. But a signed URL expires, so if that
     * refuses, the redirect is followed again.
     */
    private RealReply askFrom(long position, RealCall call, FileVersion version, Chain rest) throws FetchException {
        retries.awaitAttempt(call);
        call.trail().beginResumption();
        RealReply reply = rest.send(call.retried()
                .withFields(version.askingFrom(position, call.request().fields())));
        RealCall first = call.attempt().firstCall();
        if (reply.status() < 300
                || retries.isWorthRetrying(reply.head())
                || first == null
                || first.target().equals(call.target())) {
            return reply;
        }
        reply.close();
        long from = Math.max(0, position - ResumedBody.TAIL);
        RealRequest ranged = first.request()
                .withFields(version.askingFrom(from, first.request().fields()));
        RealCall again = first.retried().forked().withRequest(ranged.with(Option.UNDECODED, true));
        RealReply renewed = allSteps.send(again);
        if (renewed.status() != 206
                || Objects.requireNonNull(again.trail().url())
                        .path()
                        .equals(call.target().path())) {
            return renewed;
        }
        renewed.close();
        return reply; // The redirect leads to another file now, so the refusal stands.
    }
}
