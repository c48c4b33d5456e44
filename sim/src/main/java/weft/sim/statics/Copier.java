package weft.sim.statics;

import java.lang.invoke.MethodHandle;
import java.lang.ref.SoftReference;
import java.lang.reflect.Array;
import java.util.Collection;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weft.hub.JdkAccess;
import weft.sim.machine.Internals;
import weft.sim.machine.Machine;

/** Makes a run's copy of a real object that no initialiser has made again. */
record Copier(Machine machine, Inheritance inheritance) {
    private static final MethodHandle ALLOCATE = Internals.unsafe("allocateInstance", Class.class);

    Object copy(Object real, Shape shape) {
        if (real.getClass() == SoftReference.class) {
            return new SoftReference<>(null); // A cache, which the collector may empty at any time.
        }
        return switch (shape.kind()) {
            case CONSTANT, STAND_IN -> real;
            case OPAQUE -> isHarmless(real, shape) ? real : share(real);
            case ARRAY -> copyArray(real);
            case COLLECTION -> copyCollection(real);
            case LAMBDA -> shape.slots().isEmpty() ? real : recapture(real, shape);
            case FIELDS -> {
                Object copy = inheritance.remember(real, Internals.call(() -> ALLOCATE.invoke(real.getClass())));
                // In a cycle, a set may hash it before its parts have been copied.
                shape.slots().forEach(slot -> slot.set(copy, slot.in(real)));
                shape.slots().forEach(slot -> slot.set(copy, inheritance.copyOf(slot.in(real))));
                yield copy;
            }
        };
    }

    Object share(Object real) {
        machine.owner()
                .escaped("a " + real.getClass().getName()
                        + " in a static field, which was made outside and which Weft cannot copy for each run");
        return real;
    }

    /** An empty array stays itself, since code may compare with it. */
    private Object copyArray(Object real) {
        int length = Array.getLength(real);
        if (length == 0) {
            return real;
        }
        Object copy =
                inheritance.remember(real, Array.newInstance(real.getClass().componentType(), length));
        System.arraycopy(real, 0, copy, 0, length);
        if (copy instanceof Object[] elements) {
            IntStream.range(0, length).forEach(i -> Array.set(copy, i, inheritance.copyOf(elements[i])));
        }
        return copy;
    }

    private Object copyCollection(Object real) {
        Object container = machine.apart(() -> Member.containerLike(real));
        if (container == null) {
            return neverChanges(real) ? real : share(real);
        }
        Object copy = inheritance.remember(real, machine.apart(() -> Member.guardedLike(real, container)));
        inheritance.fill(real, container, Holder.COPY);
        return copy;
    }

    private boolean neverChanges(@Nullable Object value) {
        if (value instanceof Collection || value instanceof Map) {
            return !Member.canBeReplacedIn(value)
                    && Member.allIn(value).stream()
                            .allMatch(member -> neverChanges(member.key()) && neverChanges(member.value()));
        }
        return value == null || inheritance.shapes().isConstant(value);
    }

    /** Only its constructor can set a lambda's fields. */
    private Object recapture(Object lambda, Shape shape) {
        Object[] captured = shape.slots().stream()
                .map(slot -> inheritance.copyOf(slot.in(lambda)))
                .toArray();
        return inheritance.remember(
                lambda,
                machine.apart(() -> Internals.call(() -> JdkAccess.lookup()
                        .unreflectConstructor(lambda.getClass().getDeclaredConstructors()[0])
                        .invokeWithArguments(captured))));
    }

    /** A lock, or a pool or socket of the JDK's, which refuses a run. */
    private static boolean isHarmless(Object real, Shape shape) {
        return real.getClass() == Object.class
                || (shape.isLive() && real.getClass().getModule().isNamed());
    }
}
