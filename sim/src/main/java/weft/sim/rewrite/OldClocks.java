package weft.sim.rewrite;

import java.lang.classfile.Opcode;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.invoke.MethodHandle;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weft.sim.machine.Internals;

/**
 * The method references to a clock, such as {@code System::nanoTime}, that are older than the hooks. The JVM lets nobody rewrite their
 * classes, so the callers of their interfaces are rewritten instead. Most JVMs have none. Immutable.
 */
public final class OldClocks {
    static final OldClocks NONE = new OldClocks();

    private static final String POOL = "jdk.internal.reflect.ConstantPool";
    private static final MethodHandle POOL_OF = Internals.method("java.lang.Class", "getConstantPool");
    private static final MethodHandle SIZE = Internals.method(POOL, "getSize");
    private static final MethodHandle TAG_AT = Internals.method(POOL, "getTagAt0", Object.class, int.class);
    private static final MethodHandle MEMBER_AT = Internals.method(POOL, "getMemberRefInfoAt", int.class);
    private static final Set<String> CLOCKS = Set.of("nanoTime", "currentTimeMillis");

    private final IdentityHashMap<Class<?>, String> clocks = new IdentityHashMap<>();
    private final Set<String> interfaces = new HashSet<>();

    OldClocks(Class<?>... loaded) {
        for (Class<?> type : loaded) {
            String clock = type.isHidden() && type.getInterfaces().length > 0 ? clockReadBy(type) : null;
            if (clock != null) {
                clocks.put(type, clock);
                interfaces.add(type.getInterfaces()[0].getName().replace('.', '/'));
            }
        }
    }

    /** The name of the method of {@link System} that the object stands for, if it is such a reference. */
    public @Nullable String clockOf(Object receiver) {
        return receiver.getClass().isHidden() ? clocks.get(receiver.getClass()) : null;
    }

    boolean mayImplement(String interfaceName) {
        return interfaces.contains(interfaceName);
    }

    boolean mayAnswer(InvokeInstruction call) {
        return call.opcode() == Opcode.INVOKEINTERFACE
                && mayImplement(call.owner().asInternalName())
                && List.of("()J", "()Ljava/lang/Long;", "()Ljava/lang/Object;")
                        .contains(call.type().stringValue());
    }

    private static @Nullable String clockReadBy(Class<?> type) {
        return Internals.<@Nullable String>call(() -> {
            Object pool = POOL_OF.invoke(type);
            for (int i = (int) SIZE.invoke(pool) - 1; i > 0; i--) {
                if ((byte) TAG_AT.invoke(pool, type, i) == PoolEntry.TAG_METHODREF
                        && (Object) MEMBER_AT.invoke(pool, i) instanceof String[] member
                        && member[0].equals("java/lang/System")
                        && CLOCKS.contains(member[1])) {
                    return member[1];
                }
            }
            return null;
        });
    }
}
