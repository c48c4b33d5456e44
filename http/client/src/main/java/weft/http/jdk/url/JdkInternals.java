package weft.http.jdk.url;

import com.google.common.base.Suppliers;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Constructor;
import java.net.URL;
import java.net.URLStreamHandler;
import java.util.Hashtable;
import java.util.Map;
import java.util.function.Supplier;
import javax.net.SocketFactory;
import javax.net.ssl.SSLSocketFactory;

/**
 * Two private fields of the JDK's. Its public way to replace a URL handler can be taken only once in a JVM, and Tomcat fails
 * to start if that has been done. And it has no way to tell whether a socket factory is the default one.
 */
final class JdkInternals {
    private static final int ALL_ACCESS = -1;

    private static final Supplier<MethodHandles.Lookup> LOOKUP = Suppliers.memoize(JdkInternals::trustedLookup);

    private JdkInternals() {}

    /** The handler of each protocol that has been used so far. */
    @SuppressWarnings("unchecked")
    static Map<String, URLStreamHandler> urlHandlers() {
        try {
            return (Map<String, URLStreamHandler>) LOOKUP.get()
                    .findStaticVarHandle(URL.class, "handlers", Hashtable.class)
                    .get();
        } catch (ReflectiveOperationException e) {
            throw unsupported(e);
        }
    }

    /** Each call for the default factory makes a new one, around the same context. */
    static boolean isDefault(SSLSocketFactory factory) {
        SocketFactory standard = SSLSocketFactory.getDefault();
        if (!standard.getClass().equals(factory.getClass())) {
            return false;
        }
        try {
            VarHandle context =
                    LOOKUP.get().unreflectVarHandle(factory.getClass().getDeclaredField("context"));
            return context.get(factory).equals(context.get(standard));
        } catch (ReflectiveOperationException _) {
            return false; // It is some other provider's, which the JDK's connection will use.
        }
    }

    /** Needs no flag. By reflection, because to name the factory draws a warning that cannot be suppressed. */
    private static MethodHandles.Lookup trustedLookup() {
        try {
            Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
            Constructor<?> hidden =
                    MethodHandles.Lookup.class.getDeclaredConstructor(Class.class, Class.class, int.class);
            Constructor<?> usable = (Constructor<?>) factory.getMethod(
                            "newConstructorForSerialization", Class.class, Constructor.class)
                    .invoke(factory.getMethod("getReflectionFactory").invoke(null), MethodHandles.Lookup.class, hidden);
            return (MethodHandles.Lookup) usable.newInstance(Object.class, null, ALL_ACCESS);
        } catch (ReflectiveOperationException e) {
            throw unsupported(e);
        }
    }

    private static UnsupportedOperationException unsupported(ReflectiveOperationException cause) {
        return new UnsupportedOperationException(
                "This JVM does not let Weft replace its URL handlers. Use a JDK 25", cause);
    }
}
