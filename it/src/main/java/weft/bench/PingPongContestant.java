package weft.bench;

import java.util.concurrent.SynchronousQueue;
import weft.Channel;
import weft.Weft;

/** Two parties hand a ball to and fro, with no buffer between them. */
enum PingPongContestant {
    WEFT("Weft, Channel"),
    VIRTUAL_THREADS("Virtual threads, SynchronousQueue");

    private static final Object BALL = new Object();

    private final String label;

    PingPongContestant(String label) {
        this.label = label;
    }

    static void main(String[] args) throws Exception {
        Meter meter = Meter.start();
        switch (valueOf(args[0])) {
            case WEFT -> Weft.run(() -> playOnChannels(meter));
            case VIRTUAL_THREADS -> playOnQueues(meter);
        }
    }

    private static void playOnChannels(Meter meter) {
        Channel<Object> ping = new Channel<>();
        Channel<Object> pong = new Channel<>();
        Weft.spawn(() -> Meter.repeatUncounted(() -> pong.send(ping.receive())));
        meter.repeat(() -> {
            ping.send(BALL);
            pong.receive();
        });
    }

    private static void playOnQueues(Meter meter) {
        SynchronousQueue<Object> ping = new SynchronousQueue<>();
        SynchronousQueue<Object> pong = new SynchronousQueue<>();
        Thread.startVirtualThread(() -> Meter.repeatUncounted(() -> pong.put(ping.take())));
        Thread.startVirtualThread(() -> meter.repeat(() -> {
            ping.put(BALL);
            pong.take();
        }));
    }

    @Override
    public String toString() {
        return label;
    }
}
