package weft.http;

import java.time.Duration;

/** The step at which a request waits for its slot. Its reply keeps that until it is closed. */
record Scheduling(HostScheduler scheduler) implements Interceptor {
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
            Caller.Hold hold = call.caller().hold(host);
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
