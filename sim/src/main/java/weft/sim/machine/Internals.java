package weft.sim.machine;

import java.lang.classfile.constantpool.PoolEntry;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import weft.hub.JdkAccess;
import weft.hub.Outcome;

/** Finds the private parts of the JDK that a simulation needs. A handle takes and returns Object for any reference. */
public final class Internals {
    /** A call of a handle, which declares Throwable. */
    public interface Invocation<T extends @Nullable Object> {
        T invoke() throws Throwable;
    }

    private static final String POOL = "jdk.internal.reflect.ConstantPool";
    private static final MethodHandle IS_UNINITIALISED = unsafe("shouldBeInitialized", Class.class);
    private static final MethodHandle POOL_OF = method("java.lang.Class", "getConstantPool");
    private static final MethodHandle POOL_SIZE = method(POOL, "getSize");
    private static final MethodHandle TAG_AT = method(POOL, "getTagAt0", Object.class, int.class);
    private static final MethodHandle MEMBER_AT = method(POOL, "getMemberRefInfoAt", int.class);

    private Internals() {}

    public static boolean isInitialised(Class<?> type) {
        return !call(() -> (boolean) IS_UNINITIALISED.invoke(type));
    }

    public static Class<?> type(String name) {
        return find(() -> Class.forName(name));
    }

    public static VarHandle field(String owner, String name) {
        return JdkAccess.field(type(owner), name);
    }

    /** Writes even a final field. */
    public static MethodHandle setter(String owner, String name) {
        return erased(find(() -> JdkAccess.lookup()
                .findSetter(
                        type(owner), name, type(owner).getDeclaredField(name).getType())));
    }

    public static MethodHandle method(String owner, String name, Class<?>... parameters) {
        return erased(find(() -> JdkAccess.lookup().unreflect(type(owner).getDeclaredMethod(name, parameters))));
    }

    public static MethodHandle constructor(String owner, Class<?>... parameters) {
        return erased(find(
                () -> JdkAccess.lookup().findConstructor(type(owner), MethodType.methodType(void.class, parameters))));
    }

    /** A method of the JDK's own Unsafe. */
    public static MethodHandle unsafe(String name, Class<?>... parameters) {
        String unsafe = "jdk.internal.misc.Unsafe";
        return method(unsafe, name, parameters)
                .bindTo(field(unsafe, "theUnsafe").get());
    }

    public static <T extends @Nullable Object> T call(Invocation<T> invocation) {
        try {
            return invocation.invoke();
        } catch (Throwable thrown) {
            throw Outcome.rethrow(thrown);
        }
    }

    /** As in {@code java/lang/System.nanoTime}. It is for a lambda's class, which has no file to read. */
    public static List<String> methodsCalledBy(Class<?> type) {
        return call(() -> {
            List<String> methods = new ArrayList<>();
            Object pool = POOL_OF.invoke(type);
            for (int i = 1, size = (int) POOL_SIZE.invoke(pool); i < size; i++) {
                byte tag = (byte) TAG_AT.invoke(pool, type, i);
                if (tag == PoolEntry.TAG_METHODREF || tag == PoolEntry.TAG_INTERFACE_METHODREF) {
                    String[] member = (String[]) MEMBER_AT.invoke(pool, i);
                    methods.add(String.join(".", member[0], member[1]));
                }
            }
            return methods;
        });
    }

    private static MethodHandle erased(MethodHandle handle) {
        return handle.asType(handle.type().erase());
    }

    private static <T> T find(Callable<T> search) {
        try {
            return search.call();
        } catch (Exception e) {
            throw new UnsupportedOperationException("This JVM cannot run a simulation. Use a JDK 25", e);
        }
    }
}
