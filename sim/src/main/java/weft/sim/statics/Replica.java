package weft.sim.statics;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.hub.JdkAccess;
import weft.sim.classes.Origin;
import weft.sim.classes.Outline;
import weft.sim.machine.Internals;
import weft.sim.machine.Machine;

/**
 * A run's own copy of state that no statement of an initialiser could make again: an array's, or an enum constant's. It reaches through
 * arrays, the JDK's collections and atomics, and main code's objects and lambdas, and shares all else. An object has one copy in a run.
 */
public final class Replica {
    private static final MethodHandle ALLOCATE = Internals.unsafe("allocateInstance", Class.class);
    private static final List<Class<?>> CONTAINERS = List.of(
            Collection.class,
            Map.class,
            Map.Entry.class,
            Optional.class,
            BitSet.class,
            StringBuilder.class,
            StringBuffer.class,
            Semaphore.class,
            CountDownLatch.class);

    private static final ClassValue<List<Slot>> SLOTS = new ClassValue<>() {
        @Override
        protected List<Slot> computeValue(Class<?> type) {
            return Enum.class.isAssignableFrom(type) || holdsState(type) ? slotsOf(type) : List.of();
        }
    };

    /** A lambda's has no setter. */
    private record Slot(VarHandle getter, @Nullable MethodHandle setter) {}

    /** An object that is shared stands for itself. */
    private final IdentityHashMap<Object, Object> copies = new IdentityHashMap<>();

    private final Queue<Object> unfilled = new ArrayDeque<>();

    private Replica() {}

    /** Is made at first use, from the object as it is outside. */
    public static Object of(Machine machine, Object real) {
        return machine.locals()
                .get(
                        real,
                        () -> machine.apart(() -> machine.locals()
                                .get(Replica.class, Replica::new)
                                .copyAll(real)));
    }

    private Object copyAll(Object root) {
        shareKeysIn(root);
        Object copy = allocate(root);
        for (Object original = unfilled.poll(); original != null; original = unfilled.poll()) {
            fill(original, Objects.requireNonNull(copies.get(original)));
        }
        return copy;
    }

    /** A key's copy may have another hash code, and would be lost in its table. */
    private void shareKeysIn(Object root) {
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Queue<Object> unseen = new ArrayDeque<>(List.of(root));
        for (Object next = unseen.poll(); next != null; next = unseen.poll()) {
            if (next.getClass().getClassLoader() == null) {
                Collection<?> keys =
                        next instanceof Map<?, ?> map ? map.keySet() : next instanceof Set<?> set ? set : Set.of();
                keys.stream()
                        .filter(key -> key != null && key.getClass().getClassLoader() != null && !(key instanceof Enum))
                        .forEach(key -> copies.putIfAbsent(key, key));
            }
            partsOf(next)
                    .filter(part -> isCopied(part) && !copies.containsKey(part) && seen.add(part))
                    .forEach(unseen::add);
        }
    }

    private static Stream<Object> partsOf(Object whole) {
        return whole instanceof Object[] elements
                ? Stream.of(elements)
                : SLOTS.get(whole.getClass()).stream().map(slot -> slot.getter.get(whole));
    }

    private static boolean isCopied(@Nullable Object value) {
        return value != null
                && !(value instanceof Enum)
                && (value.getClass().isArray() || !SLOTS.get(value.getClass()).isEmpty());
    }

    private @Nullable Object copyOrShare(@Nullable Object value) {
        if (value == null || !isCopied(value)) {
            return value;
        }
        return value.getClass().isHidden() ? recapture(value) : allocate(value);
    }

    /** Only its constructor can set a lambda's fields. */
    private Object recapture(Object lambda) {
        Object copy = copies.get(lambda);
        if (copy == null) {
            Object[] captured = partsOf(lambda).map(this::copyOrShare).toArray();
            copy = Internals.call(() -> JdkAccess.lookup()
                    .unreflectConstructor(lambda.getClass().getDeclaredConstructors()[0])
                    .invokeWithArguments(captured));
            copies.put(lambda, copy);
        }
        return copy;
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
                MethodHandle setter = Objects.requireNonNull(slot.setter);
                Internals.call(() -> setter.invoke(copy, copyOrShare(slot.getter.get(original))));
            }
        }
    }

    private static boolean holdsState(Class<?> type) {
        Class<?> declared = type.isHidden() ? type.getNestHost() : type;
        String name = declared.getName().replace('.', '/');
        Plans plans = Plans.of(type.getClassLoader());
        Outline outline = plans.classes().outline(name);
        if (outline == null || type.isHidden()) {
            return outline != null && outline.origin() == Origin.MAIN;
        }
        return (outline.origin() == Origin.MAIN || isContainer(type))
                && !plans.types().isConstant(name)
                && !plans.types().isLive(name);
    }

    /** With its nodes, and the locks that it waits on. Another of the JDK's objects, such as a Currency, may count by its identity. */
    private static boolean isContainer(Class<?> type) {
        return type.getClassLoader() == null
                && (CONTAINERS.stream()
                                .anyMatch(kind ->
                                        kind.isAssignableFrom(type) || kind.isAssignableFrom(type.getNestHost()))
                        || type.getPackageName().matches("java\\.util\\.concurrent\\.(atomic|locks)"));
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
                owner.isHidden()
                        ? null
                        : Internals.call(() -> JdkAccess.lookup().findSetter(owner, field.getName(), field.getType())));
    }
}
