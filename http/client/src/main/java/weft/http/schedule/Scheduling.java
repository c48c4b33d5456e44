package weft.http.schedule;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.call.Caller;
import weft.http.call.PhaseClock.Phase;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.call.RealRequest;
import weft.http.steps.Interceptor;

/** The step at which a request waits for its slot. Its reply keeps that until it is closed, but an event stream does not, or a few would shut their host for good. */
public record Scheduling(HostScheduler scheduler) implements Interceptor {
    @Override
    public RealReply send(RealCall call, Chain rest) throws FetchException {
        call.trail().enter(Phase.QUEUE);
        Ticket ticket = scheduler.acquire(
                call.target().host(), call.caller(), call.mayBeCutShort(), queueTimeout(call.request()));
        try {
            call.attempt().admitted();
            call.trail().start();
            if (ticket.timesItsHost) {
                call.attempt().whenSent(() -> scheduler.sent(ticket));
            }
            Runnable release = () -> scheduler.release(ticket);
            call.attempt().setSlotRelease(release);
            RealReply reply = rest.send(call);
            if (call.isEventStream(reply.head())) {
                release.run();
                return reply;
            }
            return call.request().has(RealRequest.Option.VERBATIM)
                    ? reply.thenOnClose(release)
                    : held(call, reply, ticket);
        } catch (Throwable failedOrKilled) {
            scheduler.release(ticket);
            throw failedOrKilled;
        }
    }

    /** The JDK's clients know no queue, so their users count on the read time-out to end every wait for a silent server. */
    private static @Nullable Duration queueTimeout(RealRequest request) {
        return request.has(RealRequest.Option.VERBATIM) ? request.options().idleTimeout() : null;
    }

    private RealReply held(RealCall call, RealReply reply, Ticket ticket) {
        Duration retryAfter = reply.head().retryAfter();
        if (retryAfter.isPositive()) {
            scheduler.pause(ticket, retryAfter);
        }
        Caller.Hold hold = call.caller().hold(scheduler, call.target().host());
        return reply.thenOnClose(() -> {
            hold.release();
            scheduler.release(ticket);
        });
    }
}
