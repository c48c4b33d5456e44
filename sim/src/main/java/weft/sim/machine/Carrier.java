package weft.sim.machine;

import java.lang.System.Logger.Level;
import java.lang.invoke.MethodHandle;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import weft.hub.Outcome;

/** The one real thread of a simulation. Code is in a simulation exactly when it runs on one of these. */
public final class Carrier extends Thread {
    /** What a run names as its escape, when it is told to stop. */
    public static final String INTERRUPT = "an interrupt of its caller";

    private static final MethodHandle CURRENT = Internals.method("java.lang.Thread", "currentCarrierThread");

    /** Loading Spring can take a slow machine some seconds. */
    private static final Duration STALL = Duration.ofSeconds(10);

    private final Machine machine;
    private final Callable<?> program;
    private volatile @Nullable Outcome<?> outcome;

    Carrier(Machine machine, Callable<?> program) {
        super("weft-simulation");
        this.machine = machine;
        this.program = program;
        setDaemon(true);
    }

    /** The machine that the caller runs on. */
    public static @Nullable Machine currentMachine() {
        return machineOf(current());
    }

    public static @Nullable Machine machineOf(Thread thread) {
        return thread instanceof Carrier carrier ? carrier.machine : null;
    }

    @Override
    public void run() {
        outcome = Outcome.of(program);
    }

    /** The platform thread under the caller, in a simulation or not. */
    static Thread current() {
        try {
            return (Thread) (Object) CURRENT.invokeExact();
        } catch (Throwable e) {
            throw Outcome.rethrow(e);
        }
    }

    /** Runs the program to its end, and throws what it throws. An interrupt fails the simulation. */
    void runAndWait() throws Exception {
        start();
        boolean interrupted = false;
        long turnsSeen = -1;
        long turnReported = -1;
        while (isAlive()) {
            try {
                boolean stalled = !join(STALL) && machine.turns() == turnsSeen;
                turnsSeen = machine.turns();
                if (stalled && interrupted) {
                    throw new IllegalStateException("Gave up on a simulation. " + ThreadReport.ofStall(machine));
                }
                if (stalled && turnReported != turnsSeen) {
                    turnReported = turnsSeen;
                    System.getLogger("weft.sim").log(Level.WARNING, ThreadReport.ofStall(machine));
                }
            } catch (InterruptedException e) {
                interrupted = true;
                machine.fromOutside(INTERRUPT, () -> machine.owner().fail(e));
            }
        }
        Objects.requireNonNull(outcome).get();
        if (interrupted) { // It came too late to stop anything.
            Thread.currentThread().interrupt();
        }
    }
}
