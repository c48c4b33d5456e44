package weft.sim.statics;

import static weft.sim.plans.Types.nameOf;

import java.lang.constant.Constable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.hub.JdkAccess;
import weft.sim.classes.Origin;
import weft.sim.classes.Outline;
import weft.sim.machine.Internals;
import weft.sim.plans.Effects;
import weft.sim.plans.Plans;
import weft.sim.plans.Writes;

/**
 * How a run can take over the objects of one class.
 *
 * @param isLive whether they can own a thread or a socket
 * @param slots with the final ones first
 */
record Shape(Kind kind, boolean isLive, List<Slot> slots) {
    enum Kind {
        /** It never changes, so the run may use the real one. */
        CONSTANT,
        /** The test's own class, or a mock. */
        STAND_IN,
        ARRAY,
        /** One of the JDK's collections or maps, or a library's that is in memory. */
        COLLECTION,
        /** An object of main code, or one of the JDK's holders and wrappers. */
        FIELDS,
        LAMBDA,
        /** A library's. */
        OPAQUE
    }

    /**
     * An instance field. Only a method handle can set a final one, and nothing a lambda's.
     *
     * @param nameInMainCode null if another's class declares it
     * @param isSetting whether a test may have set it up. Otherwise a renewed object keeps what it has
     * @param isCount whether the object adds to it
     */
    record Slot(
            @Nullable String nameInMainCode,
            VarHandle getter,
            @Nullable MethodHandle setter,
            boolean isFinal,
            boolean isSetting,
            boolean isCount) {
        @Nullable
        Object in(Object holder) {
            return getter.get(holder);
        }

        void set(Object holder, @Nullable Object value) {
            Internals.call(() -> Objects.requireNonNull(setter).invoke(holder, value));
        }
    }

    private static final Pattern HOLDER_OF_SETTING = Pattern.compile(
            "java/util/(Optional|.*/Atomic(Boolean|Reference)|Collections\\$(Synchronized|Unmodifiable|Checked).*)");
    private static final Pattern HOLDER = Pattern.compile(
            "java/lang/StringBu(ilder|ffer)|java/util/(Date|BitSet|concurrent/(atomic/.*|locks/.*|Semaphore.*|CountDownLatch.*))");

    private static final ClassValue<Shape> BY_CLASS = new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
            Kind kind = kindOf(type);
            boolean hasSlots = kind == Kind.FIELDS
                    || kind == Kind.LAMBDA
                    || (kind == Kind.CONSTANT && originOf(type) == Origin.MAIN);
            return new Shape(kind, isLive(type), hasSlots ? slotsOf(type) : List.of());
        }
    };

    private static final ClassValue<List<String>> CALLS_OF_LAMBDA = new ClassValue<>() {
        @Override
        protected List<String> computeValue(Class<?> lambda) {
            return Internals.methodsCalledBy(lambda);
        }
    };

    static Shape of(Class<?> type) {
        return BY_CLASS.get(type);
    }

    /** Whether it is one of the JDK's holders, and no lock. */
    static boolean holdsData(Object object) {
        String name = nameOf(object.getClass());
        return HOLDER.matcher(name).matches() && !name.contains("/locks/");
    }

    /** For a constant: whether one that is not equal must be different. A {@code Random} or a {@code Pattern} only equals itself. */
    static boolean canBeCompared(Object constant) {
        List<Slot> slots = of(constant.getClass()).slots();
        if (constant instanceof Enum || slots.isEmpty()) {
            return Internals.call(() -> constant.getClass().getMethod("equals", Object.class))
                            .getDeclaringClass()
                    != Object.class;
        }
        return slots.stream()
                .map(slot -> slot.in(constant))
                .allMatch(part -> part == null || part instanceof Constable);
    }

    /** A class that has no file is a proxy or a mock. */
    private static Origin originOf(Class<?> type) {
        Class<?> source = type.isHidden() ? type.getNestHost() : type;
        Outline outline = Plans.of(source.getClassLoader()).classes().outline(nameOf(source));
        return outline == null ? Origin.TEST : outline.origin();
    }

    /** Whether they are of one class. A lambda that is made again has a new one, which calls the same code. */
    static boolean areAlike(@Nullable Object one, @Nullable Object other) {
        if (one == null || other == null) {
            return false;
        }
        Class<?> type = one.getClass();
        if (type.isHidden() && other.getClass().isHidden()) {
            return CALLS_OF_LAMBDA.get(type).equals(CALLS_OF_LAMBDA.get(other.getClass()));
        }
        return type.equals(other.getClass());
    }

    private static Kind kindOf(Class<?> type) {
        if (type.isArray()) {
            return Kind.ARRAY;
        }
        String name = nameOf(type);
        Origin origin = originOf(type);
        if (origin == Origin.TEST) {
            return Kind.STAND_IN;
        } else if (type.isHidden()) {
            return Kind.LAMBDA;
        } else if (HOLDER_OF_SETTING.matcher(name).matches()) {
            return Kind.FIELDS;
        } else if (isJdksCollection(type) || (origin != Origin.MAIN && isContainer(type) && !isLive(type))) {
            return Kind.COLLECTION;
        } else if (Constable.class.isAssignableFrom(type)) {
            return Kind.CONSTANT;
        } else if (type != Object.class
                && Plans.of(type.getClassLoader()).types().isConstant(name)) {
            return Kind.CONSTANT;
        }
        return origin == Origin.MAIN || HOLDER.matcher(name).matches() ? Kind.FIELDS : Kind.OPAQUE;
    }

    private static boolean isContainer(Class<?> type) {
        return Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type);
    }

    private static boolean isLive(Class<?> type) {
        return !type.isArray() && Plans.of(type.getClassLoader()).types().isLive(nameOf(type));
    }

    private static boolean isJdksCollection(Class<?> type) {
        return hierarchyOf(type)
                .anyMatch(each -> each.getClassLoader() == null
                        && !Modifier.isAbstract(each.getModifiers())
                        && isContainer(each));
    }

    private static List<Slot> slotsOf(Class<?> type) {
        List<Slot> slots = new ArrayList<>();
        hierarchyOf(type).forEach(owner -> {
            boolean isMain = !owner.isHidden() && originOf(owner) == Origin.MAIN;
            boolean hasSettings =
                    isMain || HOLDER_OF_SETTING.matcher(nameOf(owner)).matches();
            Writes writes = isMain ? Writes.in(Plans.of(owner.getClassLoader()).classes(), nameOf(owner)) : null;
            for (Field field : owner.getDeclaredFields()) {
                boolean isCachedView = hasSettings && !isMain && Modifier.isTransient(field.getModifiers());
                if (!Modifier.isStatic(field.getModifiers()) && !isCachedView) {
                    slots.add(slotOf(field, hasSettings, writes));
                }
            }
        });
        slots.sort(Comparator.comparing(slot -> !slot.isFinal));
        return slots;
    }

    /** @param writes null unless it is in main code */
    private static Slot slotOf(Field field, boolean hasSettings, @Nullable Writes writes) {
        Class<?> owner = field.getDeclaringClass();
        MethodHandle setter = owner.isHidden()
                ? null
                : Internals.call(() -> JdkAccess.lookup().findSetter(owner, field.getName(), field.getType()));
        return new Slot(
                writes == null ? null : Effects.nameOf(owner, field.getName()),
                JdkAccess.field(owner, field.getName()),
                setter,
                Modifier.isFinal(field.getModifiers()),
                hasSettings && (writes == null || !writes.computes(field.getName())),
                writes != null && writes.counts(field.getName()));
    }

    private static Stream<Class<?>> hierarchyOf(Class<?> type) {
        return Stream.iterate(type, Objects::nonNull, Class::getSuperclass);
    }
}
