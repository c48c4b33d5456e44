package weft.sim.rewrite;

import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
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

    /** The abstract methods, by their interfaces. A default method may make anything of the reading. */
    private final Map<String, String> methods = new HashMap<>();

    OldClocks(Class<?>... loaded) {
        for (Class<?> type : loaded) {
            String clock = type.isHidden() && type.getInterfaces().length > 0 ? clockReadBy(type) : null;
            if (clock != null) {
                clocks.put(type, clock);
                Stream.of(type.getDeclaredMethods())
                        .filter(method -> Modifier.isPublic(method.getModifiers()))
                        .forEach(method ->
                                methods.put(type.getInterfaces()[0].getName().replace('.', '/'), method.getName()));
            }
        }
    }

    /** The name of the method of {@link System} that the object stands for, if it is such a reference. */
    public @Nullable String clockOf(Object receiver) {
        return receiver.getClass().isHidden() ? clocks.get(receiver.getClass()) : null;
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

    private static @Nullable String clockReadBy(Class<?> type) {
        for (String method : Internals.methodsCalledBy(type)) {
            if (CLOCKS.containsKey(method)) {
                return CLOCKS.get(method);
            }
        }
        return null;
    }
}
