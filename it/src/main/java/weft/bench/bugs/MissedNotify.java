package weft.bench.bugs;

/** The waiter looks at the flag before it takes the monitor. A notify in between wakes nobody. */
public final class MissedNotify {
    private final boolean fixed;
    private volatile boolean open;

    private MissedNotify(boolean fixed) {
        this.fixed = fixed;
    }

    private void awaitOpen() throws InterruptedException {
        while (!open) {
            synchronized (this) {
                if (!fixed || !open) {
                    wait();
                }
            }
        }
    }

    private synchronized void open() {
        open = true;
        notifyAll();
    }

    static void run(boolean fixed) throws Exception {
        MissedNotify gate = new MissedNotify(fixed);
        Together.run(gate::awaitOpen, gate::open);
    }

    public static void main(String[] args) throws Exception {
        run(false);
    }
}
