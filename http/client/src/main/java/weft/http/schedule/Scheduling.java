package weft.http.schedule;

import java.time.Duration;
import weft.http.FetchException;
import weft.http.call.Caller;
import weft.http.call.PhaseClock.Phase;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.steps.Interceptor;

/**
 * The step at which a request waits for its slot. The reply keeps the slot until it is closed. An event stream keeps none, or a few
 * of them would block their host for good.
 *
 * @param verbatim whether to ignore Retry-After, and the limits that the user has not set
 */
public record Scheduling(HostScheduler scheduler, boolean verbatim) implements Interceptor {
    @Override
    public RealReply send(RealCall call, Chain rest) throws FetchException {
        call.trail().enter(Phase.QUEUE);
        Ticket ticket = call.fetch().hub().run(() -> {
            call.caller().lookUpAhead(call);
            return scheduler.acquire(call, verbatim);
        });
        try {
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
            return verbatim ? reply.thenOnClose(release) : held(call, reply, ticket);
        } catch (Throwable failedOrKilled) {
            scheduler.release(ticket);
            throw failedOrKilled;
        }
    }

    private RealReply held(RealCall call, RealReply reply, Ticket ticket) {
        Duration retryAfter = reply.head().retryAfter();
        if (retryAfter.isPositive()) {
            scheduler.pause(ticket, retryAfter);
        } else if ((reply.status() == 429 || ticket.isThrottled)
                && call.caller().isDispatched()) {
            scheduler.adjustPace(ticket, reply.status() == 429, call.trail().attempts() > 1);
        }
        Caller.Hold hold = call.caller().hold(scheduler, ticket.host.key);
        return reply.thenOnClose(() -> {
            hold.release();
            scheduler.release(ticket);
        });
    }
}
