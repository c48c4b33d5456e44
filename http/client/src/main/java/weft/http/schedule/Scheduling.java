package weft.http.schedule;

import java.time.Duration;
import weft.http.FetchException;
import weft.http.call.Caller;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.steps.Interceptor;

/** The step at which a request waits for its slot. Its reply keeps that until it is closed. */
public record Scheduling(HostScheduler scheduler) implements Interceptor {
    @Override
    public RealReply send(RealCall call, Chain rest) throws FetchException {
        String host = call.target().host();
        Ticket ticket = scheduler.acquire(host, call.caller());
        try {
            call.trail().start();
            if (ticket.timesItsHost) {
                call.attempt().whenSent(() -> scheduler.sent(ticket));
            }
            RealReply reply = rest.send(call);
            Duration retryAfter = reply.head().retryAfter();
            if (retryAfter.isPositive()) {
                scheduler.pause(ticket, retryAfter);
            }
            Caller.Hold hold = call.caller().hold(scheduler, host);
            return reply.thenOnClose(() -> {
                hold.release();
                scheduler.release(ticket);
            });
        } catch (Throwable failedOrKilled) {
            scheduler.release(ticket);
            throw failedOrKilled;
        }
    }
}
