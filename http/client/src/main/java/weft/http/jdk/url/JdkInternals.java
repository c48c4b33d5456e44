package weft.http.jdk.url;

import java.lang.invoke.VarHandle;
import java.net.URL;
import java.net.URLStreamHandler;
import java.util.Hashtable;
import java.util.Map;
import javax.net.SocketFactory;
import javax.net.ssl.SSLSocketFactory;
import weft.hub.JdkAccess;

/**
 * Two private fields of the JDK's. Its public way to replace a URL handler can be taken only once in a JVM, and Tomcat fails
 * to start if that has been done. And it has no way to tell whether a socket factory is the default one.
 */
final class JdkInternals {

    private JdkInternals() {}

    /** The handler of each protocol that has been used so far. */
    @SuppressWarnings("unchecked")
    static Map<String, URLStreamHandler> urlHandlers() {
        try {
            return (Map<String, URLStreamHandler>) JdkAccess.lookup()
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
                    JdkAccess.lookup().unreflectVarHandle(factory.getClass().getDeclaredField("context"));
            return context.get(factory).equals(context.get(standard));
        } catch (ReflectiveOperationException _) {
            return false; // It is some other provider's, which the JDK's connection will use.
        }
    }

    private static UnsupportedOperationException unsupported(ReflectiveOperationException cause) {
        return new UnsupportedOperationException(
                "This JVM does not let Weft replace its URL handlers. Use a JDK 25", cause);
    }
}
