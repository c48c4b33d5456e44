package weft.bench;

import java.lang.reflect.Constructor;
import java.util.ArrayDeque;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import weft.Channel;
import weft.Weft;

/** Two parties hand a ball to and fro, with no buffer between them. */
enum PingPongContestant {
    WEFT("Weft, Channel"),
    VIRTUAL_THREADS("Virtual threads, SynchronousQueue"),
    BARE_SWITCHES("Two bare switches");

    private static final Object BALL = new Object();
    private static final int RALLY = 1000;

    private final String label;

    PingPongContestant(String label) {
        this.label = label;
    }

    static void main(String[] args) throws Exception {
        Meter meter = Meter.start();
        switch (valueOf(args[0])) {
            case WEFT -> Weft.run(() -> playOnChannels(meter));
            case VIRTUAL_THREADS -> playOnQueues(meter);
            case BARE_SWITCHES -> onlySwitch(meter);
        }
    }

    private static void playOnChannels(Meter meter) {
        Channel<Object> ping = new Channel<>();
        Channel<Object> pong = new Channel<>();
        Weft.spawn(() -> Meter.repeatUncounted(() -> {
            for (int i = 0; i < RALLY; i++) {
                pong.send(ping.receive());
            }
        }));
        meter.repeat(() -> {
            for (int i = 0; i < RALLY; i++) {
                ping.send(BALL);
                pong.receive();
            }
        });
    }

    private static void playOnQueues(Meter meter) {
        SynchronousQueue<Object> ping = new SynchronousQueue<>();
        SynchronousQueue<Object> pong = new SynchronousQueue<>();
        Thread.startVirtualThread(() -> Meter.repeatUncounted(() -> {
            for (int i = 0; i < RALLY; i++) {
                pong.put(ping.take());
            }
        }));
        Thread.startVirtualThread(() -> meter.repeat(() -> {
            for (int i = 0; i < RALLY; i++) {
                ping.put(BALL);
                pong.take();
            }
        }));
    }

    /** The least that a round trip can cost: two of the JDK's switches, under a scheduler that is only a queue. */
    private static void onlySwitch(Meter meter) throws ReflectiveOperationException {
        ArrayDeque<Runnable> queue = new ArrayDeque<>();
        Constructor<?> builder =
                Class.forName("java.lang.ThreadBuilders$VirtualThreadBuilder").getDeclaredConstructor(Executor.class);
        builder.setAccessible(true);
        Thread.Builder threads = (Thread.Builder) builder.newInstance((Executor) queue::add);
        threads.start(() -> Meter.repeatUncounted(PingPongContestant::yieldRally));
        threads.start(() -> meter.repeat(PingPongContestant::yieldRally));
        Meter.repeatUncounted(() -> queue.remove().run());
    }

    @SuppressWarnings("ThreadPriorityCheck") // The yield is what is measured.
    private static void yieldRally() {
        for (int i = 0; i < RALLY; i++) {
            Thread.yield();
        }
    }

    @Override
    public String toString() {
        return label;
    }
}
