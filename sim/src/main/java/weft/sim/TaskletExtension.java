package weft.sim;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import weft.Weft;
import weft.hub.Outcome;

/** Is behind {@link TaskletTest}. */
final class TaskletExtension implements InvocationInterceptor {
    @Override
    public void interceptTestMethod(
            Invocation<@Nullable Void> test, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Exception {
        Weft.run(() -> proceed(test));
    }

    static void proceed(Invocation<@Nullable Void> test) {
        try {
            test.proceed();
        } catch (Throwable failure) {
            throw Outcome.rethrow(failure);
        }
    }
}
