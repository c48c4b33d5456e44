package weft.sim.statics;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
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
import weft.sim.plans.Plans;
import weft.sim.plans.Scope;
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
    private final Groups groups;
    private volatile @Nullable MethodHandle realSetter;

    private StaticField(Class<?> owner, String name, Class<?> type) {
        this.owner = owner;
        this.name = name;
        this.type = type;
        this.zero = type.isPrimitive() ? Array.get(Array.newInstance(type, 1), 0) : null;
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
        if (group.origin == Origin.MAIN && !type.isPrimitive()) {
            Renewals.of(machine, rewriter).catchUp();
        }
        if (scope == Scope.RUN_FROM_OUTSIDE && !copy.values.containsKey(name)) {
            return type.isPrimitive()
                    ? real
                    : Inheritance.of(machine, scope, rewriter).copyOf(real);
        }
        Object own = copy.values.getOrDefault(name, zero);
        return Copy.REAL.equals(own) ? real : own;
    }

    public void set(Machine machine, @Nullable Object value, Rewriter rewriter) {
        Group group = groupIn(machine);
        Scope scope = scopeIn(machine, group);
        if (scope == null) {
            setReal(value);
            return;
        }
        Copy copy = Copy.of(machine, group, scope, rewriter);
        boolean isRepeatedCount = scope == Scope.RUN_FROM_OUTSIDE
                && type.isPrimitive()
                && Renewals.of(machine, rewriter).isCallerRenewing();
        if (group.origin != Origin.MAIN || !(isRepeatedCount || Copy.isRepeatedWrite(machine, group, scope))) {
            copy.assign(machine, group, name, value, rewriter);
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

    static Group groupOf(Machine machine, Class<?> type) {
        Groups both = GROUPS.get(type);
        return machine.owner().isScriptsCode(type) ? both.inScriptsCode : both.elsewhere;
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
                                .returnType()))
                .or(() -> Stream.concat(Stream.of(type.getInterfaces()), Stream.ofNullable(type.getSuperclass()))
                        .flatMap(parent -> declared(parent, name).stream())
                        .findFirst());
    }
}
