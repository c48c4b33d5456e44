package weft.hub;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Constructor;
import org.jspecify.annotations.Nullable;

/** Reaches the JDK's private fields, with no JVM flag. */
public final class JdkAccess {
    private static final int ALL_ACCESS = -1;

    private static volatile MethodHandles.@Nullable Lookup trusted;

    private JdkAccess() {}

    public static MethodHandles.Lookup lookup() throws ReflectiveOperationException {
        MethodHandles.Lookup lookup = trusted;
        if (lookup == null) {
            Constructor<?> hidden =
                    MethodHandles.Lookup.class.getDeclaredConstructor(Class.class, Class.class, int.class);
            lookup = (MethodHandles.Lookup) open(hidden).newInstance(Object.class, null, ALL_ACCESS);
            trusted = lookup;
        }
        return lookup;
    }

    public static VarHandle field(Class<?> owner, String name) {
        try {
            return lookup().unreflectVarHandle(owner.getDeclaredField(name));
        } catch (ReflectiveOperationException e) {
            throw new UnsupportedOperationException("This JVM does not let Weft reach " + name + ". Use a JDK 25", e);
        }
    }

    /** A copy of the constructor that anyone may call. By reflection, because to name the factory draws a warning that cannot be suppressed. */
    static Constructor<?> open(Constructor<?> hidden) throws ReflectiveOperationException {
        Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
        return (Constructor<?>) factory.getMethod("newConstructorForSerialization", Class.class, Constructor.class)
                .invoke(factory.getMethod("getReflectionFactory").invoke(null), hidden.getDeclaringClass(), hidden);
    }
}
