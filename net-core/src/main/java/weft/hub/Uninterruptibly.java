package weft.hub;

/** Blocks through interrupts, and keeps the flag. */
public final class Uninterruptibly {
    /** A wait that can be tried again after an interrupt. */
    public interface Wait {
        void run() throws InterruptedException;
    }

    private Uninterruptibly() {}

    public static void run(Wait wait) {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    wait.run();
                    return;
                } catch (InterruptedException _) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
