package weft.sim.statics;

import java.lang.constant.Constable;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Array;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weft.hub.JdkAccess;
import weft.sim.machine.Internals;
import weft.sim.machine.Machine;
import weft.sim.plans.Scope;
import weft.sim.rewrite.Rewriter;
import weft.sim.statics.Shape.Kind;
import weft.sim.statics.Shape.Slot;

/**
 * Lets a run see how the test has set main code up, and still change nothing outside. It goes through a field's <em>real</em> value
 * beside the run's <em>own</em>, which the initialiser has just made again. Where both have an object of the same class, the run's takes over
 * the settings of the real one. What only the real value has is copied.
 */
final class Inheritance {
    private static final MethodHandle ALLOCATE = Internals.unsafe("allocateInstance", Class.class);
    private static final int DEEPEST = 200;

    private final Machine machine;
    private final Renewals renewals;

    /** Null for a run's. A host's also knows the counterparts in its run's. */
    private final @Nullable Inheritance outer;

    /** What stands for each real object. Hashing those is no part of the run, since only the first run would draw their codes. */
    private final IdentityHashMap<Object, Object> counterparts = new IdentityHashMap<>();

    private final Set<Object> paired;
    private int depth;

    private Inheritance(Machine machine, Renewals renewals, @Nullable Inheritance outer) {
        this.machine = machine;
        this.renewals = renewals;
        this.outer = outer;
        this.paired = outer == null ? Collections.newSetFromMap(new IdentityHashMap<>()) : outer.paired;
    }

    static Inheritance of(Machine machine, Scope scope, Rewriter rewriter) {
        Renewals renewals = Renewals.of(machine, rewriter);
        Inheritance ofRun = machine.locals().get(Inheritance.class, () -> new Inheritance(machine, renewals, null));
        return scope == Scope.HOST
                ? machine.running()
                        .host()
                        .locals()
                        .get(Inheritance.class, () -> new Inheritance(machine, renewals, ofRun))
                : ofRun;
    }

    /**
     * Returns what the run is to have in the place of {@code real}. A pool or a socket that only the real value has stays in its
     * place, where a use of it is refused with a message.
     *
     * @param isFixed whether the test cannot have replaced the object, as in a final field
     * @param usesClockOrChance whether the initialiser reads a clock or draws a number, so that a difference need not be the test's doing
     */
    @Nullable
    Object adopt(@Nullable Object real, @Nullable Object own, boolean isFixed, boolean usesClockOrChance) {
        if (real == null || Member.areSame(real, own)) {
            return isFixed ? own : real;
        }
        Shape shape = shapeOf(real);
        if (!isFixed) {
            if (shape.kind() == Kind.CONSTANT) {
                return areEqual(real, own) ? own : real;
            }
            Object known = counterpartOf(real);
            if (known != null || belongsToTest(real)) {
                return Objects.requireNonNullElse(known, real);
            }
        }
        if (depth >= DEEPEST && !isFixed) {
            return share(real);
        }
        depth++;
        try {
            if (own != null && canPair(real, own, shape, isFixed) && paired.add(own)) {
                merge(real, own, isFixed, usesClockOrChance);
                return own;
            }
            boolean keepsOwnPool = shape.isLive() && shape.kind() == Kind.OPAQUE && own != null;
            return isFixed || keepsOwnPool ? own : copy(real, shape);
        } finally {
            depth--;
        }
    }

    /** An enum constant stays itself, and its twin has its fields. */
    void adoptFields(Object constant, Object twin) {
        mergeFields(constant, twin, true, false);
    }

    /** For counts beside a collection that has inherited members, since they may be its size or its next id. */
    static void adoptCount(@Nullable Object real, @Nullable Object own) {
        if (real instanceof AtomicLong outside && own instanceof AtomicLong count) {
            count.set(outside.get());
        } else if (real instanceof AtomicInteger outside && own instanceof AtomicInteger count) {
            count.set(outside.get());
        }
    }

    boolean isLive(@Nullable Object value) {
        return value != null && shapeOf(value).isLive() && !belongsToTest(value);
    }

    /** Whether the run's object is likely to be the real one, made again. */
    boolean resembles(@Nullable Object real, @Nullable Object own) {
        return real != null
                && own != null
                && Shape.areAlike(real, own)
                && (real.equals(own)
                        || (!(real instanceof Constable)
                                && shapeOf(real).slots().stream()
                                        .allMatch(slot -> !slot.isSetting()
                                                || !isConstant(slot.in(real))
                                                || areEqual(slot.in(real), slot.in(own)))));
    }

    boolean isConstant(@Nullable Object value) {
        return value != null && shapeOf(value).kind() == Kind.CONSTANT;
    }

    /** Whether a run is to use that very object. */
    boolean belongsToTest(Object real) {
        return shapeOf(real).kind() == Kind.STAND_IN
                || machine.owner().isScriptsCode(real.getClass())
                || (!isConstant(real) && TestsObjects.include(machine, real));
    }

    /** By a real key, in a map whose keys are the run's. */
    <T> @Nullable T lookUp(@Nullable Object real, Map<@Nullable Object, T> map) {
        Object key = counterpartOrSelf(real);
        return machine.apart(() -> map.get(key));
    }

    private @Nullable Object counterpartOrSelf(@Nullable Object real) {
        Object known = real == null || real.getClass().getClassLoader() == null ? null : counterpartOf(real);
        return known != null ? known : real;
    }

    private boolean canPair(Object real, Object own, Shape shape, boolean isFixed) {
        return Shape.areAlike(real, own)
                && switch (shape.kind()) {
                    case CONSTANT, STAND_IN -> false;
                    case ARRAY -> Array.getLength(real) == Array.getLength(own);
                    case COLLECTION -> isFixed || Member.canBeReplacedIn(own) || haveSameMembers(real, own);
                    case FIELDS, LAMBDA, OPAQUE -> true;
                };
    }

    private void merge(Object real, Object own, boolean isFixed, boolean usesClockOrChance) {
        remember(real, own);
        switch (shapeOf(real).kind()) {
            case ARRAY -> mergeElements(real, own, usesClockOrChance);
            case COLLECTION -> renewals.add(new InheritedCollection(this, renewals, real, own, usesClockOrChance));
            case FIELDS -> mergeFields(real, own, isFixed || usesClockOrChance, usesClockOrChance);
            default -> {}
        }
    }

    private void mergeFields(Object real, Object own, boolean keepsFinals, boolean usesClockOrChance) {
        int before = renewals.changes;
        for (Slot slot : shapeOf(real).slots()) {
            Object realPart = slot.in(real);
            if (slot.isSetting()) {
                slot.set(own, adopt(realPart, slot.in(own), slot.isFinal() && keepsFinals, usesClockOrChance));
            } else if (realPart != null && !slot.isFinal()) {
                Kind kind = shapeOf(realPart).kind();
                if (kind == Kind.STAND_IN || (kind == Kind.COLLECTION && slot.in(own) == null)) {
                    slot.set(own, copyOf(realPart));
                }
            }
        }
        if (renewals.changes != before) {
            for (Slot slot : shapeOf(real).slots()) {
                if (slot.isCount()) {
                    slot.set(own, slot.in(real));
                }
                adoptCount(slot.in(real), slot.in(own));
            }
        }
    }

    /** An array of numbers that an initialiser fills is a table, or holds counts. */
    private void mergeElements(Object real, Object own, boolean usesClockOrChance) {
        if (real instanceof Object[] elements && own instanceof Object[] owns) {
            for (int i = 0; i < elements.length; i++) {
                boolean isFixed = usesClockOrChance && Shape.areAlike(elements[i], owns[i]);
                Object adopted = adopt(elements[i], owns[i], isFixed, usesClockOrChance);
                renewals.changes += Member.areSame(adopted, owns[i]) ? 0 : 1;
                Array.set(own, i, adopted);
            }
        }
    }

    private Object copy(Object real, Shape shape) {
        return switch (shape.kind()) {
            case CONSTANT, STAND_IN -> real;
            case OPAQUE -> isHarmless(real, shape) ? real : share(real);
            case ARRAY -> copyArray(real);
            case COLLECTION -> copyCollection(real);
            case LAMBDA -> shape.slots().isEmpty() ? real : recapture(real, shape);
            case FIELDS -> {
                Object copy = remember(real, Internals.call(() -> ALLOCATE.invoke(real.getClass())));
                // In a cycle, a set may hash it before its parts have been copied.
                shape.slots().forEach(slot -> slot.set(copy, slot.in(real)));
                shape.slots().forEach(slot -> slot.set(copy, copyOf(slot.in(real))));
                yield copy;
            }
        };
    }

    @Nullable
    Object copyOf(@Nullable Object real) {
        return adopt(real, null, false, false);
    }

    /** An empty array stays itself, since code may compare with it. */
    private Object copyArray(Object real) {
        int length = Array.getLength(real);
        if (length == 0) {
            return real;
        }
        Object copy = remember(real, Array.newInstance(real.getClass().componentType(), length));
        System.arraycopy(real, 0, copy, 0, length);
        if (copy instanceof Object[] elements) {
            IntStream.range(0, length).forEach(i -> Array.set(copy, i, copyOf(elements[i])));
        }
        return copy;
    }

    private Object copyCollection(Object real) {
        Object container = machine.apart(() -> Member.containerLike(real));
        if (container == null) {
            return share(real);
        }
        Object copy = remember(real, machine.apart(() -> Member.guardedLike(real, container)));
        renewals.add(new InheritedCollection(this, renewals, real, container, false));
        return copy;
    }

    /** Only its constructor can set a lambda's fields. */
    private Object recapture(Object lambda, Shape shape) {
        Object[] captured =
                shape.slots().stream().map(slot -> copyOf(slot.in(lambda))).toArray();
        return remember(
                lambda,
                machine.apart(() -> Internals.call(() -> JdkAccess.lookup()
                        .unreflectConstructor(lambda.getClass().getDeclaredConstructors()[0])
                        .invokeWithArguments(captured))));
    }

    /** A lock, a library's immutable collection of constants, or a pool or socket of the JDK's, which refuses a run. */
    private boolean isHarmless(Object real, Shape shape) {
        if (real instanceof Collection || real instanceof Map) {
            return real.getClass().getName().contains("Immutable")
                    && Member.allIn(real).stream()
                            .allMatch(member ->
                                    isConstant(member.key()) && (member.value() == null || isConstant(member.value())));
        }
        return real.getClass() == Object.class
                || (shape.isLive() && real.getClass().getModule().isNamed());
    }

    private Object share(Object real) {
        machine.owner()
                .escaped("a " + real.getClass().getName()
                        + " in a static field, which was made outside and which Weft cannot copy for each run");
        return real;
    }

    private boolean haveSameMembers(Object real, Object own) {
        List<Member> members = Member.allIn(real).stream()
                .map(member -> new Member(counterpartOrSelf(member.key()), counterpartOrSelf(member.value())))
                .toList();
        return members.size() == Member.countIn(own)
                && Member.difference(members, Member.allIn(own)).isEmpty();
    }

    /** For objects that never change, which need not have an {@code equals}. */
    private boolean areEqual(@Nullable Object real, @Nullable Object own) {
        if (real == null || own == null || real.equals(own) || real instanceof Enum) {
            return Objects.equals(real, own);
        }
        List<Slot> slots = shapeOf(real).slots();
        return Shape.areAlike(real, own)
                && !slots.isEmpty()
                && slots.stream().allMatch(slot -> Objects.equals(slot.in(real), slot.in(own)));
    }

    private @Nullable Object counterpartOf(Object real) {
        Object known = machine.apart(() -> counterparts.get(real));
        return known != null || outer == null ? known : outer.counterpartOf(real);
    }

    private Object remember(Object real, Object own) {
        var _ = machine.apart(() -> counterparts.put(real, own));
        paired.add(own);
        return own;
    }

    private Shape shapeOf(Object object) {
        return machine.apart(() -> Shape.of(object.getClass()));
    }
}
