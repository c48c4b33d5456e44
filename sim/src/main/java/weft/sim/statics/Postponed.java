package weft.sim.statics;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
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

    /** By their names. It spares most JVMs any look-up. */
    private static final Set<String> RECOVERED = ConcurrentHashMap.newKeySet();

    private final Queue<Step> steps = new ConcurrentLinkedQueue<>();
    private final ReentrantLock finishing = new ReentrantLock();
    private volatile boolean hasHadAny;

    private Postponed() {}

    static Postponed in(Class<?> type) {
        return BY_CLASS.get(type);
    }

    public static boolean areThereAny() {
        return !RECOVERED.isEmpty();
    }

    static boolean hasRecovered(String className) {
        return RECOVERED.contains(className);
    }

    /** For an initialiser that has thrown in a run. Runs the rest of it, and returns whether all that fails can wait. */
    public static boolean recover(Machine machine, Class<?> type, Rewriter rewriter) {
        if (!Plans.canBePostponed(type.getName())) {
            return false;
        }
        Group group = StaticField.groupOf(machine, type);
        List<Step> all = Internals.call(() -> Initialiser.forReal(group, rewriter));
        Postponed postponed = in(type);
        postponed.hasHadAny = true;
        RECOVERED.add(type.getName());
        return stillToRun(all, countDone(all, machine, type), group).stream()
                .allMatch(step -> postponed.runOrKeep(step, group, machine));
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

    private boolean runOrKeep(Step step, Group group, Machine machine) {
        boolean needsKept = steps.stream().anyMatch(kept -> !Collections.disjoint(kept.used(), step.used()));
        if (isRepeated(step, group)) {
            if (needsKept || !succeeds(step)) {
                steps.add(step);
            }
            return true;
        }
        // It cannot wait, and so nor can what it needs. Apart from the initialiser, they get a refusal that they may
        // get over.
        List<Step> due = new ArrayList<>();
        while (needsKept && !steps.isEmpty()) {
            due.add(steps.remove());
        }
        due.add(step);
        return machine.apart(() -> due.stream().allMatch(Postponed::succeeds));
    }

    /** A statement that assigns nothing may have run already, so the objects that it changes are made again. */
    private static List<Step> stillToRun(List<Step> all, int done, Group group) {
        List<Step> rest = all.subList(done, all.size());
        Set<String> changed = new HashSet<>();
        rest.stream().filter(step -> step.assigned().isEmpty()).forEach(step -> changed.addAll(step.used()));
        Stream<Step> again = all.subList(0, done).stream()
                .filter(step -> isRepeated(step, group) && !Collections.disjoint(step.used(), changed));
        return Stream.concat(again, rest.stream()).toList();
    }

    private static boolean isRepeated(Step step, Group group) {
        return !step.scopes().isEmpty() && group.scopes.keySet().containsAll(step.assigned());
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
