package weft.sim.rewrite;

import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.hub.JdkAccess;
import weft.sim.machine.Internals;

/**
 * The method references to a clock, such as {@code System::nanoTime}, that are older than the hooks. The JVM lets nobody rewrite their
 * classes, so the callers of their interfaces are rewritten instead. Most JVMs have none. Immutable.
 */
public final class OldClocks {
    static final OldClocks NONE = new OldClocks();

    private static final Map<String, String> CLOCKS =
            Map.of("java/lang/System.nanoTime", "nanoTime", "java/lang/System.currentTimeMillis", "currentTimeMillis");

    private final IdentityHashMap<Class<?>, String> clocks = new IdentityHashMap<>();

    /** The references to such a reference's method, each with the field that holds its receiver. */
    private final IdentityHashMap<Class<?>, VarHandle> forwarders = new IdentityHashMap<>();

    /** The abstract methods, by their interfaces. A default method may make anything of the reading. */
    private final Map<String, String> methods = new HashMap<>();

    OldClocks(Class<?>... loaded) {
        List<Class<?>> lambdas = Stream.of(loaded)
                .filter(type -> type.isHidden() && type.getInterfaces().length > 0)
                .toList();
        for (Class<?> type : lambdas) {
            String clock = clockReadBy(type);
            if (clock != null) {
                clocks.put(type, clock);
                noteMethodOf(type);
            }
        }
        for (int known = 0; known < methods.size(); ) {
            known = methods.size();
            lambdas.stream().filter(this::forwards).forEach(type -> {
                forwarders.put(type, JdkAccess.field(type, type.getDeclaredFields()[0].getName()));
                noteMethodOf(type);
            });
        }
    }

    /** The name of the method of {@link System} that the object stands for, if it is such a reference, or one to that. */
    public @Nullable String clockOf(Object receiver) {
        Class<?> type = receiver.getClass();
        if (!type.isHidden()) {
            return null;
        }
        VarHandle next = forwarders.get(type);
        return next == null ? clocks.get(type) : clockOf((Object) next.get(receiver));
    }

    boolean mayImplement(String interfaceName) {
        return methods.containsKey(interfaceName);
    }

    boolean mayAnswer(InvokeInstruction call) {
        return call.opcode() == Opcode.INVOKEINTERFACE
                && call.name().stringValue().equals(methods.get(call.owner().asInternalName()))
                && List.of("()J", "()D", "()Ljava/lang/Long;", "()Ljava/lang/Object;")
                        .contains(call.type().stringValue());
    }

    private void noteMethodOf(Class<?> lambda) {
        Stream.of(lambda.getDeclaredMethods())
                .filter(method -> Modifier.isPublic(method.getModifiers()))
                .forEach(method ->
                        methods.put(lambda.getInterfaces()[0].getName().replace('.', '/'), method.getName()));
    }

    private boolean forwards(Class<?> lambda) {
        List<String> called = Internals.methodsCalledBy(lambda);
        return methods.entrySet().stream().anyMatch(each -> called.contains(each.getKey() + "." + each.getValue()))
                && lambda.getDeclaredFields().length == 1;
    }

    private static @Nullable String clockReadBy(Class<?> type) {
        for (String method : Internals.methodsCalledBy(type)) {
            if (CLOCKS.containsKey(method)) {
                return CLOCKS.get(method);
            }
        }
        return null;
    }
}
