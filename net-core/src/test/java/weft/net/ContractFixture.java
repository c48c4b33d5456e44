package weft.net;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import weft.Weft;
import weft.hub.Outcome;

/**
 * The socket contract. Each test in a subclass runs on the JDK's sockets and on Weft's, from every kind of {@link Caller},
 * with the same expectations. {@link InstalledContractTest} runs them once more after {@code install()}, and weft-sim in a simulation.
 */
@ParameterizedClass(name = "{0} sockets from a {1} thread")
@MethodSource("everyCombination")
abstract class ContractFixture {
    /** More than any socket buffers hold. */
    static final byte[] FLOOD = new byte[32 << 20];

    @Parameter(0)
    String make;

    @Parameter(1)
    Caller caller;

    @AutoClose
    Sockets sockets;

    ServerSocket server;
    Socket client;
    Socket peer;
    InputStream in;
    OutputStream out;

    @RegisterExtension
    final InvocationInterceptor onCallersThread = new InvocationInterceptor() {
        @Override
        public void interceptTestMethod(
                Invocation<Void> test, ReflectiveInvocationContext<Method> method, ExtensionContext context)
                throws Exception {
            perform(() -> {
                connect();
                try {
                    return test.proceed();
                } catch (Throwable failure) {
                    throw Outcome.rethrow(failure);
                }
            });
        }
    };

    static Stream<Arguments> everyCombination() {
        return (InstalledContractTest.isInstalled() ? Stream.of("installed") : Stream.of("stock", "cooperative"))
                .flatMap(make -> Stream.of(Caller.values()).map(caller -> Arguments.of(make, caller)));
    }

    void perform(Callable<?> test) throws Exception {
        caller.call(test);
    }

    private void connect() throws IOException {
        sockets = make.equals("cooperative") ? Sockets.cooperative() : Sockets.byDefault();
        server = sockets.listen(Sockets.LOOPBACK, 0);
        Sockets.Pair pair = sockets.connect(server);
        client = pair.client();
        peer = pair.peer();
        in = client.getInputStream();
        out = client.getOutputStream();
    }

    /** Has another thread act, once the calling thread has blocked. */
    static Future<?> onceBlocked(Weft.Action<?> action) {
        Thread blocked = Thread.currentThread();
        return Caller.PLATFORM.start(() -> {
            for (int sightings = 0; sightings < 3; sightings = isBlocked(blocked) ? sightings + 1 : 0) {
                Thread.sleep(5);
            }
            action.run();
            return null;
        });
    }

    static void assertSocketException(String message, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isExactlyInstanceOf(SocketException.class)
                .hasMessage(message)
                .hasNoCause();
    }

    static void reset(Socket socket) throws IOException {
        socket.setSoLinger(true, 0);
        socket.close();
    }

    private static boolean isBlocked(Thread thread) {
        if (thread.getState() == Thread.State.TERMINATED) {
            throw new CancellationException();
        }
        StackTraceElement[] stack = thread.getStackTrace();
        return thread.getState() != Thread.State.RUNNABLE
                || (stack.length > 0
                        && stack[0].isNativeMethod()
                        && stack[0].getClassName().startsWith("sun.nio.ch."));
    }
}
