package weft.sim.hooks;

import static weft.sim.rewrite.Hook.Kind.CALL;
import static weft.sim.rewrite.Hook.Kind.ENTRY;
import static weft.sim.rewrite.Hook.Kind.OWN;

import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import weft.hub.Readiness;
import weft.hub.Timers;
import weft.sim.machine.Machine;
import weft.sim.machine.VirtualClock;
import weft.sim.rewrite.Hook;

/** Clocks and timers. The compilers know the clocks by name, so it is their callers that are rewritten. */
public final class TimeHooks {
    private TimeHooks() {}

    /** A Random that is made in a simulation gets a real seed, in case it outlives that. */
    @Hook(kind = CALL, at = "java/lang/System.nanoTime", notIn = "java/util/Random.")
    public static long nanoTime(@Nullable Machine machine) {
        return machine != null && !machine.isInitialising()
                ? VirtualClock.nanoTimeAt(machine.poll())
                : System.nanoTime();
    }

    @Hook(kind = CALL, at = "java/lang/System.currentTimeMillis")
    public static long currentTimeMillis(@Nullable Machine machine) {
        return machine != null && !machine.isInitialising()
                ? VirtualClock.epochMillisAt(machine.poll())
                : System.currentTimeMillis();
    }

    @Hook(kind = OWN)
    public static @Nullable Object readOldClock(@Nullable Machine machine, Object receiver, @Nullable Object real) {
        String clock = machine != null && real instanceof Number
                ? Hooks.rewriter().oldClocks().clockOf(receiver)
                : null;
        if (clock == null) {
            return real;
        }
        long reading = clock.equals("nanoTime") ? nanoTime(machine) : currentTimeMillis(machine);
        return real instanceof Double ? (Object) (double) reading : (Object) reading;
    }

    @Hook(kind = ENTRY, at = "java/time/Clock.currentInstant")
    public static @Nullable Object currentInstant(@Nullable Machine machine) {
        return machine != null && !machine.isInitialising() ? VirtualClock.START.plusNanos(machine.poll()) : null;
    }

    @Hook(kind = ENTRY, at = "sun/management/RuntimeImpl.getStartTime")
    public static @Nullable Object startTime(@Nullable Machine machine) {
        return machine != null && !machine.isInitialising() ? VirtualClock.START.toEpochMilli() : null;
    }

    @Hook(kind = ENTRY, at = "sun/management/RuntimeImpl.getUptime")
    public static @Nullable Object uptime(@Nullable Machine machine) {
        return machine != null && !machine.isInitialising() ? TimeUnit.NANOSECONDS.toMillis(machine.poll()) : null;
    }

    /** Every timed wait of a virtual thread comes here, on the bare carrier. */
    @Hook(kind = ENTRY, at = "java/lang/VirtualThread.schedule")
    public static @Nullable Future<?> scheduleTimeout(
            @Nullable Machine machine, Thread virtual, Runnable timeout, long delay, TimeUnit unit) {
        if (machine == null) {
            return null;
        }
        long nanos = unit.toNanos(delay);
        return new Timeout(nanos < Readiness.FOREVER ? machine.clock().schedule(nanos, timeout) : null);
    }

    /** The JDK only ever cancels it. */
    private static final class Timeout extends FutureTask<Boolean> {
        private final Timers.@Nullable Timer timer;

        Timeout(Timers.@Nullable Timer timer) {
            super(() -> true);
            this.timer = timer;
        }

        @Override
        public boolean cancel(boolean interrupt) {
            return timer != null && timer.cancel();
        }
    }
}
