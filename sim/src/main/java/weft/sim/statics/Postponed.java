package weft.sim.statics;

import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import weft.sim.machine.Internals;
import weft.sim.machine.Machine;
import weft.sim.plans.Plans;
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
        if (!Plans.canBePostponed(type.getName())) {
            return false;
        }
        Group group = StaticField.groupOf(machine, type);
        List<Step> all = Internals.call(() -> Initialiser.forReal(group, rewriter));
        Postponed postponed = in(type);
        for (Step step : all.subList(countDone(all, machine, type), all.size())) {
            if (step.scopes().isEmpty() || !group.scopes.keySet().containsAll(step.assigned())) {
                // No run repeats it, so it gets an ordinary refusal, which it may get over.
                if (!machine.apart(() -> succeeds(step))) {
                    return false;
                }
            } else if (!succeeds(step)) {
                postponed.steps.add(step);
                postponed.hasHadAny = true;
                any = true;
            }
        }
        return true;
    }

    /** Whether the real fields are still incomplete. Then no code outside has used them. */
    boolean isPending() {
        return !steps.isEmpty();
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

    /** Up to the last that has filled the fields which it is the first to assign. */
    private static int countDone(List<Step> steps, Machine machine, Class<?> type) {
        Set<String> assigned = new HashSet<>();
        int done = 0;
        for (int i = 0; i < steps.size(); i++) {
            List<String> fields =
                    steps.get(i).assigned().stream().filter(assigned::add).toList();
            if (!fields.isEmpty()
                    && fields.stream()
                            .allMatch(field ->
                                    StaticField.of(machine, type, field).isSetOutside())) {
                done = i + 1;
            }
        }
        return done;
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
