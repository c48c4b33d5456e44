package weft.sim.statics;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.hub.JdkAccess;
import weft.sim.classes.Origin;
import weft.sim.classes.Outline;
import weft.sim.machine.Internals;

/** The fields through which a {@link Replica} reaches: those of main code's objects, of the JDK's containers, and of lambdas. */
final class Parts {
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
    record Slot(VarHandle getter, @Nullable MethodHandle setter) {}

    private Parts() {}

    static List<Slot> slotsIn(Class<?> type) {
        return SLOTS.get(type);
    }

    /** Some may be null. */
    static Stream<Object> of(Object whole) {
        return whole instanceof Object[] elements
                ? Stream.of(elements)
                : slotsIn(whole.getClass()).stream().map(slot -> slot.getter.get(whole));
    }

    /** An enum constant stays itself, and is copied only as the holder of its fields. */
    static boolean isCopied(@Nullable Object value) {
        return value != null
                && !(value instanceof Enum)
                && (value.getClass().isArray() || !slotsIn(value.getClass()).isEmpty());
    }

    /** Whether it would lose a member to a copy: a key, whose hash code may change, or anything in a library's collection. */
    static boolean needsOriginals(Object container) {
        boolean opaque = !isCopied(container);
        Stream<?> members = switch (container) {
            case Map<?, ?> map -> Stream.concat(map.keySet().stream(), opaque ? map.values().stream() : Stream.empty());
            case Collection<?> all when opaque || all instanceof Set -> all.stream();
            default -> Stream.empty();
        };
        return members.anyMatch(member -> isCopied(member) && !(member instanceof Map.Entry));
    }

    private static boolean holdsState(Class<?> type) {
        if (type.isHidden()) {
            return type.isSynthetic();
        }
        String name = type.getName().replace('.', '/');
        Plans plans = Plans.of(type.getClassLoader());
        Outline outline = plans.classes().outline(name);
        return outline != null
                && (outline.origin() == Origin.MAIN || isContainer(type))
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
                .map(Parts::slotOf)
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
