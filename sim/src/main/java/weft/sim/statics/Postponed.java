package weft.sim.statics;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import weft.sim.classes.Origin;
import weft.sim.machine.Internals;
import weft.sim.machine.Machine;
import weft.sim.rewrite.Rewriter;
import weft.sim.statics.Initialiser.Step;

/**
 * The statements of a class's initialiser that have failed in the JVM's own pass, which has no network inside a simulation. The JVM would
 * never try that class again. But runs repeat those statements anyway, so they can wait until code outside uses the class. Thread-safe.
 */
public final class Postponed {
    private static final ClassValue<Postponed> BY_CLASS = new ClassValue<>() {
        @Override
        protected Postponed computeValue(Class<?> type) {
            return new Postponed();
        }
    };

    /** Spares most JVMs the look-up. */
    private static volatile boolean any;

    private final Queue<Step> steps = new ConcurrentLinkedQueue<>();
    private final ReentrantLock finishing = new ReentrantLock();
    private volatile boolean hasHadAny;

    private Postponed() {}

    static Postponed in(Class<?> type) {
        return BY_CLASS.get(type);
    }

    public static boolean areThereAny() {
        return any;
    }

    /** For an initialiser that has thrown in a run. Runs the rest of it, and returns whether all that fails can wait. */
    public static boolean recover(Machine machine, Class<?> type, Rewriter rewriter) {
        if (type.getClassLoader() == null || type.isEnum() || type.isHidden()) {
            return false;
        }
        Group group = StaticField.groupOf(machine, type);
        if ((group.origin != Origin.MAIN && group.origin != Origin.TEST) || !group.renewsAny()) {
            return false;
        }
        List<Step> all = Internals.call(() -> Initialiser.forReal(group, rewriter));
        int done = all.size();
        while (done > 0 && !hasLeftAValue(all.get(done - 1), machine, type)) {
            done--;
        }
        Postponed postponed = in(type);
        for (Step step : all.subList(done, all.size())) {
            if (!succeeds(step)) {
                if (step.scopes().isEmpty() || !step.assigned().stream().allMatch(group::renews)) {
                    return false;
                }
                postponed.steps.add(step);
                postponed.hasHadAny = true;
                any = true;
            }
        }
        return postponed.hasHadAny;
    }

    /** Whether the class's fields may have been set after the JVM took them for constants. */
    boolean hasHadAny() {
        return hasHadAny;
    }

    boolean assigns(String field) {
        return steps.stream().anyMatch(step -> step.assigned().contains(field));
    }

    /** For code outside. A statement that fails again is tried at the next use. */
    void finish() {
        if (steps.isEmpty() || finishing.isHeldByCurrentThread()) {
            return;
        }
        finishing.lock();
        try {
            for (Step step = steps.peek(); step != null; step = steps.peek()) {
                step.run();
                steps.remove();
            }
        } catch (RuntimeException e) {
            throw new ExceptionInInitializerError(e);
        } finally {
            finishing.unlock();
        }
    }

    private static boolean hasLeftAValue(Step step, Machine machine, Class<?> type) {
        return step.assigned().stream()
                .anyMatch(field -> StaticField.of(machine, type, field).isSetOutside());
    }

    private static boolean succeeds(Step step) {
        try {
            step.run();
            return true;
        } catch (RuntimeException | LinkageError | AssertionError _) {
            return false;
        }
    }
}
