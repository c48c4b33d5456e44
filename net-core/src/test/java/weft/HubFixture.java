package weft;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.RegisterExtension;
import weft.hub.Outcome;

/** Runs each test as the main tasklet of a hub with a virtual clock. */
public abstract class HubFixture {
    protected final List<Object> events = new ArrayList<>();

    @RegisterExtension
    final InvocationInterceptor onAHub = new InvocationInterceptor() {
        @Override
        public void interceptTestMethod(
                Invocation<Void> test, ReflectiveInvocationContext<Method> method, ExtensionContext context)
                throws Exception {
            Weft.hub().name("test").virtualClock().run(() -> {
                try {
                    return test.proceed();
                } catch (Throwable failure) {
                    throw Outcome.rethrow(failure);
                }
            });
        }

        @Override
        public void interceptTestTemplateMethod(
                Invocation<Void> test, ReflectiveInvocationContext<Method> method, ExtensionContext context)
                throws Exception {
            interceptTestMethod(test, method, context);
        }
    };

    /** Returns when every other tasklet waits. */
    protected static void settle() {
        Weft.sleep(Duration.ofNanos(1));
    }

    protected static void sleep(int seconds) {
        Weft.sleep(Duration.ofSeconds(seconds));
    }

    protected static long seconds() {
        return Weft.elapsed().toSeconds();
    }

    protected static void assertTimesOut(Weft.Action<?> body) {
        assertThatThrownBy(() -> Weft.timeout(Duration.ofSeconds(1), body)).isInstanceOf(TimeoutException.class);
    }
}
