package weft.http;

import java.util.HashMap;
import java.util.Map;
import weft.hub.Fiber;
import weft.hub.WaitQueue;

/** Keeps the requests in flight within the overall and the per-host limit. The rest wait here, in order. */
final class Limits implements Step {
    private final Slots overall;
    private final int perHost;
    private final Map<String, Slots> hosts = new HashMap<>();
    private final Step next;

    Limits(int concurrency, int perHost, Step next) {
        this.overall = new Slots(concurrency, "a free slot of the fetcher");
        this.perHost = perHost;
        this.next = next;
    }

    @Override
    public Reply send(Call call) throws FetchException {
        String name = call.url().host();
        Slots host = hosts.computeIfAbsent(name, _ -> new Slots(perHost, "a free slot for its host"));
        // The host first, so that a queue for one host holds no slot that another could use.
        long queued = host.take(call.fiber());
        try {
            queued += overall.take(call.fiber());
        } catch (Throwable killed) {
            leave(name, host);
            throw killed;
        }
        Runnable release = () -> {
            overall.giveBack();
            leave(name, host);
        };
        try {
            call.journal().admitted(queued);
            Reply reply = next.send(call);
            return reply.withBody(reply.body(), release);
        } catch (Throwable failure) {
            release.run();
            throw failure;
        }
    }

    private void leave(String name, Slots host) {
        host.giveBack();
        if (host.taken == 0) {
            hosts.remove(name);
        }
    }

    /** A semaphore that hands a slot straight to the next waiter, so that none can be overtaken. */
    private static final class Slots {
        private final int size;
        private final WaitQueue waiters;
        private int taken;

        Slots(int size, String subject) {
            this.size = size;
            this.waiters = WaitQueue.internal(subject);
        }

        /** Returns how long that took, in nanoseconds. */
        long take(Fiber fiber) {
            if (taken < size) {
                taken++;
                return 0;
            }
            long start = System.nanoTime();
            fiber.await(waiters.place());
            return System.nanoTime() - start;
        }

        void giveBack() {
            if (!waiters.wakeOne()) {
                taken--;
            }
        }
    }
}
