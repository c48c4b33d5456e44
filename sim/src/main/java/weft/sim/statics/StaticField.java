package weft.sim.statics;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.hub.JdkAccess;
import weft.sim.classes.Origin;
import weft.sim.classes.Outline;
import weft.sim.machine.Internals;
import weft.sim.machine.Machine;
import weft.sim.rewrite.Rewriter;

/** A static field that rewritten code reads and writes through here. Thread-safe. */
public final class StaticField {
    private static final ClassValue<Map<String, StaticField>> BY_NAME = new ClassValue<>() {
        @Override
        protected Map<String, StaticField> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    };
    private static final ClassValue<Groups> GROUPS = new ClassValue<>() {
        @Override
        protected Groups computeValue(Class<?> type) {
            return new Groups(new Group(type, true), new Group(type, false));
        }
    };

    private record Groups(Group inScriptsCode, Group elsewhere) {}

    private final Class<?> owner;
    private final String name;
    private final @Nullable Object zero;
    private final Class<?> type;
    private final boolean isFinal;
    private final Groups groups;
    private volatile @Nullable MethodHandle realSetter;

    private StaticField(Class<?> owner, String name, Class<?> type, boolean isFinal) {
        this.owner = owner;
        this.name = name;
        this.type = type;
        this.zero = type.isPrimitive() ? Array.get(Array.newInstance(type, 1), 0) : null;
        this.isFinal = isFinal;
        this.groups = GROUPS.get(owner);
    }

    /** The class by which the code names the field may have inherited it. */
    public static StaticField of(@Nullable Machine machine, Class<?> named, String name) {
        StaticField known = BY_NAME.get(named).get(name);
        if (known == null) {
            known = machine == null ? find(named, name) : machine.apart(() -> find(named, name));
            BY_NAME.get(named).put(name, known);
        }
        return known;
    }

    /** For an enum constant, this is its twin. */
    public @Nullable Object get(Machine machine, @Nullable Object real, Rewriter rewriter) {
        Group group = groupIn(machine);
        Scope scope = scopeIn(machine, group);
        if (scope == null) {
            return real;
        }
        Copy copy = Copy.of(machine, group, scope, rewriter);
        if (scope == Scope.RUN_FROM_OUTSIDE && !copy.values.containsKey(name)) {
            return real != null && type.isArray() ? cloneOf(machine, real) : real;
        }
        Object own = copy.values.getOrDefault(name, zero);
        if (Copy.REAL.equals(own)) {
            return real;
        }
        boolean inherits = group.origin == Origin.MAIN && !type.isPrimitive() && !copy.isRenewedByCaller(machine);
        return inherits && own != null && real != null ? inherit(machine, copy, scope, real, own) : own;
    }

    public void set(Machine machine, @Nullable Object value, Rewriter rewriter) {
        Group group = groupIn(machine);
        Scope scope = scopeIn(machine, group);
        if (scope == null) {
            setReal(value);
            return;
        }
        Copy copy = Copy.of(machine, group, scope, rewriter);
        if (group.origin != Origin.MAIN || !Copy.isRepeatedWrite(machine, group, scope)) {
            copy.values.put(name, value);
            if (!copy.isRenewedByCaller(machine)) {
                copy.inheritances.put(name, Inheritance.NONE);
            }
        }
    }

    public void setReal(@Nullable Object value) {
        Internals.call(() -> {
            MethodHandle setter = realSetter;
            if (setter == null) {
                setter = JdkAccess.lookup().findStaticSetter(owner, name, type);
                realSetter = setter;
            }
            return setter.invoke(value);
        });
    }

    private Object inherit(Machine machine, Copy copy, Scope scope, Object real, Object own) {
        Inheritance inheritance = copy.inheritances.get(name);
        if (inheritance == null && !isFinal && machine.apart(() -> Inheritance.isStandIn(real, own))) {
            copy.values.put(name, Copy.REAL);
            return real;
        }
        if (inheritance == null) {
            inheritance = Inheritance.between(machine, real, own, scope);
            copy.inheritances.put(name, inheritance);
        }
        for (Registry registry : inheritance.registries()) {
            registry.catchUp(machine);
        }
        return own;
    }

    /** An array has one clone in a run, with clones of its rows. An empty one may be a marker. */
    private static Object cloneOf(Machine machine, Object array) {
        int length = Array.getLength(array);
        return length == 0
                ? array
                : machine.locals().get(array, () -> {
                    Object clone = Array.newInstance(array.getClass().componentType(), length);
                    System.arraycopy(array, 0, clone, 0, length);
                    if (clone.getClass().componentType().isArray()) {
                        Object[] rows = (Object[]) clone;
                        Arrays.setAll(rows, i -> rows[i] == null ? null : cloneOf(machine, rows[i]));
                    }
                    return clone;
                });
    }

    private Group groupIn(Machine machine) {
        return machine.owner().isScriptsCode(owner) ? groups.inScriptsCode : groups.elsewhere;
    }

    /** Null if the run uses the real field. */
    private @Nullable Scope scopeIn(Machine machine, Group group) {
        Scope scope = group.scopes.get(name);
        if (scope != Scope.SHARED) {
            return scope;
        }
        machine.owner()
                .escaped("static state of " + owner.getName()
                        + " that all runs share, because a VarHandle or a field updater changes it");
        return null;
    }

    /** From class files, since reflection would load the types of all the other fields, and some may be missing. */
    private static StaticField find(Class<?> named, String name) {
        return declared(named, name).orElseThrow(() -> new NoSuchFieldError(named.getName() + "." + name));
    }

    private static Optional<StaticField> declared(Class<?> type, String name) {
        Outline outline =
                Plans.of(type.getClassLoader()).classes().outline(type.getName().replace('.', '/'));
        return Optional.ofNullable(outline == null ? null : outline.field(name))
                .map(field -> new StaticField(
                        type,
                        name,
                        MethodType.fromMethodDescriptorString("()" + field.descriptor(), type.getClassLoader())
                                .returnType(),
                        field.isFinal()))
                .or(() -> Stream.concat(Stream.of(type.getInterfaces()), Stream.ofNullable(type.getSuperclass()))
                        .flatMap(parent -> declared(parent, name).stream())
                        .findFirst());
    }
}
