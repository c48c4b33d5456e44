package weft.sim.statics;

import java.lang.constant.Constable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.hub.JdkAccess;
import weft.sim.classes.Origin;
import weft.sim.classes.Outline;
import weft.sim.machine.Internals;
import weft.sim.machine.Machine;
import weft.sim.machine.Quarantine;
import weft.sim.plans.Effects;
import weft.sim.plans.Effects.Use;
import weft.sim.plans.Plans;
import weft.sim.plans.Scope;
import weft.sim.plans.Types;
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

    private record Groups(Group inScriptsCode, Group elsewhere) {
        Group in(Machine machine) {
            return machine.owner().isScriptsCode(elsewhere.owner) ? inScriptsCode : elsewhere;
        }
    }

    private final Class<?> owner;
    private final String name;
    private final @Nullable Object zero;
    private final Class<?> type;
    private final Groups groups;
    private volatile @Nullable VarHandle realGetter;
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

    /** For a call of a class whose initialiser starts work. In a JVM, that would have initialised it. */
    public static void renewAllIn(Machine machine, Class<?> type, Rewriter rewriter) {
        Group group = machine.apart(() -> groupOf(machine, type));
        if (group.isRenewedWhole) {
            var _ = Copy.of(machine, group, Scope.RUN, rewriter);
        }
    }

    /** For an enum constant, this is its twin. */
    public @Nullable Object get(Machine machine, @Nullable Object real, Rewriter rewriter) {
        Group group = groups.in(machine);
        Scope scope = scopeIn(machine, group);
        if (scope == null) {
            return real;
        }
        Copy copy = Copy.of(machine, group, scope, rewriter);
        if (group.origin == Origin.MAIN && !type.isPrimitive()) {
            Renewals.of(machine, rewriter).catchUp();
        }
        if (scope == Scope.RUN_FROM_OUTSIDE && !copy.values.containsKey(name)) {
            return startingValue(machine, group, copy, real, rewriter);
        }
        Object own = copy.values.get(name);
        if (own == null) {
            return zero;
        }
        return Copy.REAL.equals(own) ? real : own;
    }

    /** For a field that no run renews, and that this run has not assigned. */
    private @Nullable Object startingValue(
            Machine machine, Group group, Copy copy, @Nullable Object real, Rewriter rewriter) {
        if (copy.judged.add(name)) {
            Object first = machine.apart(() -> group.firstValues().of(name, zero, real));
            Holder holder = Holder.ofStatic(group, Effects.nameOf(owner, name), false, false, Use.NONE);
            if (!Objects.deepEquals(first, real)
                    && !OutsideChanges.of(machine).admit(type.isArray() ? holder.ofPart(false) : holder)) {
                copy.values.put(name, first);
                return first;
            }
        }
        return type.isPrimitive()
                ? real
                : Inheritance.of(machine, Scope.RUN_FROM_OUTSIDE, rewriter).copyOf(real);
    }

    public void set(Machine machine, @Nullable Object value, Rewriter rewriter) {
        Group group = groups.in(machine);
        Scope scope = scopeIn(machine, group);
        if (scope == null) {
            setReal(machine, value);
            return;
        }
        Copy copy = Copy.of(machine, group, scope, rewriter);
        if (group.origin != Origin.MAIN
                || !Copy.isRepeatedWrite(machine, group, scope, value instanceof Constable, rewriter)) {
            copy.assign(machine, group, name, value, rewriter);
        } else if (value instanceof Number && !value.equals(machine.apart(this::outside))) {
            Renewals.of(machine, rewriter).noteRepeatedCount();
        }
    }

    /** For code outside, and for the JVM's own pass through an initialiser. */
    public @Nullable Object getReal(@Nullable Machine machine, @Nullable Object compiled) {
        Postponed postponed = machine == null ? finished() : Postponed.in(owner);
        if (machine != null && postponed.assigns(name)) {
            throw new IllegalStateException(owner.getName() + "." + name
                    + " has no value yet, since a static initialiser has no network in a simulation");
        }
        return postponed.hasHadAny() ? outside() : compiled;
    }

    public void setReal(@Nullable Machine machine, @Nullable Object value) {
        if (machine == null) {
            finished();
        }
        Internals.call(() -> {
            MethodHandle setter = realSetter;
            if (setter == null) {
                setter = JdkAccess.lookup().findStaticSetter(owner, name, type);
                realSetter = setter;
            }
            return setter.invoke(value);
        });
    }

    boolean isSetOutside() {
        return !Objects.equals(outside(), zero);
    }

    private @Nullable Object outside() {
        if (realGetter == null) {
            realGetter = JdkAccess.field(owner, name);
        }
        return realGetter.get();
    }

    private Postponed finished() {
        Postponed postponed = Postponed.in(owner);
        if (postponed.hasHadAny() && Quarantine.whyCallerIsSealed() == null) {
            postponed.finish();
        }
        return postponed;
    }

    static Group groupOf(Machine machine, Class<?> type) {
        return GROUPS.get(type).in(machine);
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
        Outline outline = Plans.of(type.getClassLoader()).classes().outline(Types.nameOf(type));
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
