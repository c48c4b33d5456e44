package weft.sim.statics;

import java.lang.classfile.CodeModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.hub.JdkAccess;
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
            return new Groups(Group.allIn(type, true), Group.allIn(type, false));
        }
    };

    private static final ClassValue<List<StaticField>> READ_IN_SET_UP = new ClassValue<>() {
        @Override
        protected List<StaticField> computeValue(Class<?> type) {
            return renewedAndReadInSetUpOf(type);
        }
    };

    /** A field, and what it holds outside. */
    record Value(StaticField field, Object real) {}

    private record Groups(Map<String, Group> inScriptsCode, Map<String, Group> elsewhere) {}

    private final Class<?> owner;
    private final String name;
    private final @Nullable Object zero;
    private final Class<?> type;
    private final @Nullable Group inScriptsCode;
    private final @Nullable Group elsewhere;
    private volatile @Nullable MethodHandle realSetter;

    private StaticField(Class<?> owner, String name, Class<?> type) {
        this.owner = owner;
        this.name = name;
        this.type = type;
        this.zero = type.isPrimitive() ? Array.get(Array.newInstance(type, 1), 0) : null;
        this.inScriptsCode = GROUPS.get(owner).inScriptsCode.get(name);
        this.elsewhere = GROUPS.get(owner).elsewhere.get(name);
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

    public @Nullable Object get(Machine machine, @Nullable Object real, Rewriter rewriter) {
        Group group = groupIn(machine);
        if (group == null) {
            return real;
        }
        Copy copy = Copy.of(machine, group, rewriter);
        if (group.scope == Scope.RUN) {
            copy.addWhatWasRegistered(name, real);
        }
        if (group.scope != Scope.RUN_FROM_OUTSIDE || copy.values.containsKey(name)) {
            return copy.values.getOrDefault(name, zero);
        }
        return real != null && type.isArray() ? Replica.of(machine, real, rewriter) : real;
    }

    public void set(Machine machine, @Nullable Object value, Rewriter rewriter) {
        Group group = groupIn(machine);
        if (group == null) {
            setReal(value);
        } else {
            Copy.of(machine, group, rewriter).values.put(name, value);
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

    /** The fields that each run makes anew, and whose objects an enum constant may have been given. */
    static List<Value> givenTo(Object holder) {
        return holder instanceof Enum<?> constant
                ? READ_IN_SET_UP.get(constant.getDeclaringClass()).stream()
                        .flatMap(field -> Stream.ofNullable(field.real()).map(real -> new Value(field, real)))
                        .toList()
                : List.of();
    }

    private static List<StaticField> renewedAndReadInSetUpOf(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        Plans plans = Plans.of(loader);
        return plans.classes().model(type.getName().replace('.', '/')).stream()
                .flatMap(model -> model.methods().stream())
                .filter(method -> method.methodName().stringValue().endsWith("init>"))
                .flatMap(method -> method.code().stream().flatMap(CodeModel::elementStream))
                .flatMap(step -> step instanceof FieldInstruction read && read.opcode() == Opcode.GETSTATIC
                        ? Stream.of(read)
                        : Stream.empty())
                .filter(read ->
                        plans.scopeOf(read.owner().asInternalName(), read.name().stringValue()) == Scope.RUN)
                .map(read -> of(
                        null,
                        Internals.<Class<?>>call(() ->
                                Class.forName(read.owner().asInternalName().replace('/', '.'), false, loader)),
                        read.name().stringValue()))
                .toList();
    }

    private @Nullable Object real() {
        return Internals.<@Nullable Object>call(
                () -> JdkAccess.lookup().findStaticGetter(owner, name, type).invoke());
    }

    private @Nullable Group groupIn(Machine machine) {
        return machine.owner().isScriptsCode(owner) ? inScriptsCode : elsewhere;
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
