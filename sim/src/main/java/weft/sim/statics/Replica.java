package weft.sim.statics;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.hub.JdkAccess;
import weft.sim.classes.Origin;
import weft.sim.classes.Outline;
import weft.sim.machine.Internals;
import weft.sim.machine.Machine;

/**
 * A run's own copy of state that no statement of an initialiser could make again: an array's, or an enum constant's. It reaches through
 * arrays, the JDK's containers and the objects of main code, and shares all else.
 */
public final class Replica {
    private static final MethodHandle ALLOCATE = Internals.unsafe("allocateInstance", Class.class);
    private static final ClassValue<List<Slot>> SLOTS = new ClassValue<>() {
        @Override
        protected List<Slot> computeValue(Class<?> type) {
            return Enum.class.isAssignableFrom(type) || holdsState(type) ? slotsOf(type) : List.of();
        }
    };

    private record Slot(VarHandle getter, MethodHandle setter) {}

    private final IdentityHashMap<Object, Object> copies = new IdentityHashMap<>();
    private final Queue<Object> unfilled = new ArrayDeque<>();

    private Replica() {}

    /** Is made at first use, from the object as it is outside. */
    public static Object of(Machine machine, Object real) {
        return machine.locals().get(real, () -> machine.apart(() -> new Replica().copyAll(real)));
    }

    private Object copyAll(Object root) {
        Object copy = allocate(root);
        for (Object original = unfilled.poll(); original != null; original = unfilled.poll()) {
            fill(original, Objects.requireNonNull(copies.get(original)));
        }
        return copy;
    }

    private @Nullable Object copyOrShare(@Nullable Object value) {
        if (value == null || value instanceof Enum) {
            return value;
        }
        boolean changes =
                value.getClass().isArray() || !SLOTS.get(value.getClass()).isEmpty();
        return changes ? allocate(value) : value;
    }

    private Object allocate(Object original) {
        Class<?> type = original.getClass();
        if (type.isArray() && Array.getLength(original) == 0) {
            return original; // It may be a marker.
        }
        return copies.computeIfAbsent(original, _ -> {
            unfilled.add(original);
            return type.isArray()
                    ? Array.newInstance(type.componentType(), Array.getLength(original))
                    : Internals.call(() -> ALLOCATE.invoke(type));
        });
    }

    private void fill(Object original, Object copy) {
        if (original instanceof Object[] elements) {
            Arrays.setAll((Object[]) copy, i -> copyOrShare(elements[i]));
        } else if (original.getClass().isArray()) {
            System.arraycopy(original, 0, copy, 0, Array.getLength(original));
        } else {
            for (Slot slot : SLOTS.get(original.getClass())) {
                Internals.call(() -> slot.setter.invoke(copy, copyOrShare(slot.getter.get(original))));
            }
        }
    }

    private static boolean holdsState(Class<?> type) {
        String name = type.getName().replace('.', '/');
        Plans plans = Plans.of(type.getClassLoader());
        Outline outline = type.isHidden() ? null : plans.classes().outline(name);
        return outline != null
                && (outline.origin() == Origin.MAIN
                        || name.startsWith("java/util/")
                        || name.startsWith("java/lang/StringBu"))
                && !plans.types().isConstant(name)
                && !plans.types().isLive(name);
    }

    private static List<Slot> slotsOf(Class<?> type) {
        return Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
                .flatMap(declaring -> Stream.of(declaring.getDeclaredFields()))
                .filter(field -> !Modifier.isStatic(field.getModifiers()))
                .map(Replica::slotOf)
                .toList();
    }

    private static Slot slotOf(Field field) {
        Class<?> owner = field.getDeclaringClass();
        return new Slot(
                JdkAccess.field(owner, field.getName()),
                Internals.call(() -> JdkAccess.lookup().findSetter(owner, field.getName(), field.getType())));
    }
}
