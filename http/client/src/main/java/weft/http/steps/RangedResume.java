package weft.http.steps;

import java.io.IOException;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import weft.http.FetchException;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.call.RealRequest;
import weft.http.call.RequestOptions;

/**
 * Has a resumable request's body go on where it broke off. It lies under the decoders, since a range counts coded bytes, and
 * over the scheduler, so that each further request waits for its turn.
 */
public record RangedResume(Retries retries, OnHub onHub) implements Interceptor {
    /** Runs a part of a fetch on a hub, since any thread may be reading the body. */
    public interface OnHub {
        RealReply run(RealCall call, Chain work) throws FetchException;
    }

    @Override
    public boolean appliesTo(RealCall call) {
        RealRequest request = call.request();
        return request.has(RealRequest.Option.RESUMABLE)
                && request.method().equals("GET")
                && !request.fields().contains(HttpHeader.RANGE);
    }

    @Override
    public RealReply send(RealCall asked, Chain rest) throws FetchException {
        RealRequest request = asked.request();
        RealCall call = asked.retries().sawCodedBody()
                ? asked.withFields(HttpFields.build(request.fields()).put(HttpHeader.ACCEPT_ENCODING, "identity"))
                : asked;
        RequestOptions.Remnant remnant = request.options().remnant();
        long start = remnant == null ? 0 : StoredStart.usableLength(remnant);
        return remnant == null || start == 0
                ? resumable(call, rest.send(call), rest)
                : goOn(call, remnant, start, rest);
    }

    private RealReply goOn(RealCall call, RequestOptions.Remnant remnant, long start, Chain rest)
            throws FetchException {
        FileVersion version = FileVersion.of(remnant);
        RealReply reply = rest.send(
                call.withFields(version.askingFrom(start, call.request().fields())));
        if (reply.status() != 206 && reply.status() != 416) {
            return resumable(call, reply, rest);
        }
        ResumedBody later = newBody(call, reply, version, rest);
        if (!later.startAt(start, reply)) {
            reply.close();
            return resumable(call, rest.send(call), rest);
        }
        StoredStart body = new StoredStart(remnant.file(), start, later);
        return new RealReply(reply.head().asWhole(remnant.total()), body, later::abort, body::close);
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
        return new RealReply(reply.head(), body, body::abort, body::close);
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
        return new ResumedBody(call, reply, version, retries, next -> onHub.run(next, again -> sendAgain(again, rest)));
    }

    private RealReply sendAgain(RealCall call, Chain rest) throws FetchException {
        retries.awaitAttempt(call);
        call.trail().beginResumption();
        return rest.send(call);
    }
}
