package weft.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SelectableChannel;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What NIO does for a plain thread, on loopback. Each test runs on the JDK's own channels, and on a simulation's. */
@ParameterizedClass
@EnumSource(NioContract.Place.class)
@ExtendWith(NioContract.Runner.class)
abstract class NioContract {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    private static final Set<String> SYSTEM_CALLS =
            Set.of("accept", "kevent", "poll", "read0", "receive0", "wait", "write0");

    enum Place {
        JDK,
        SIMULATION
    }

    record Connection(SocketChannel client, SocketChannel server) {}

    /** A call on a thread of its own. */
    record Call<T>(Thread thread, FutureTask<T> result) {}

    @Parameter
    Place place = Place.JDK;

    private final ArrayDeque<Closeable> opened = new ArrayDeque<>();

    /** It is closed when the test ends. */
    <T extends Closeable> T own(T resource) {
        opened.push(resource);
        return resource;
    }

    ServerSocketChannel listener() throws IOException {
        return own(ServerSocketChannel.open()).bind(ANY_PORT);
    }

    Connection connection() throws IOException {
        ServerSocketChannel listener = listener();
        return new Connection(own(SocketChannel.open(listener.getLocalAddress())), own(listener.accept()));
    }

    static ByteBuffer bytes(String text) {
        return ByteBuffer.wrap(text.getBytes(UTF_8));
    }

    static String text(ByteBuffer filled) {
        return UTF_8.decode(filled.flip()).toString();
    }

    static String read(ReadableByteChannel channel) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(100);
        channel.read(buffer);
        return text(buffer);
    }

    /** Leaves the channel in non-blocking mode. */
    static void await(SelectableChannel channel, int operation) throws IOException {
        try (Selector selector = Selector.open()) {
            channel.configureBlocking(false).register(selector, operation);
            selector.select();
        }
    }

    /** Returns once the call is blocked. */
    static <T> Call<T> blocked(Callable<T> callable) throws InterruptedException {
        FutureTask<T> result = new FutureTask<>(callable);
        Thread thread = Thread.ofPlatform().daemon().start(result);
        while (!result.isDone() && !isBlocked(thread)) {
            Thread.sleep(1);
        }
        return new Call<>(thread, result);
    }

    private static boolean isBlocked(Thread thread) {
        StackTraceElement[] stack = thread.getStackTrace();
        return thread.getState() == Thread.State.WAITING
                || (stack.length > 0 && stack[0].isNativeMethod() && SYSTEM_CALLS.contains(stack[0].getMethodName()));
    }

    static final class Runner implements InvocationInterceptor {
        @Override
        public void interceptTestMethod(
                Invocation<@Nullable Void> invocation,
                ReflectiveInvocationContext<Method> method,
                ExtensionContext context)
                throws Exception {
            NioContract contract = (NioContract) context.getRequiredTestInstance();
            FutureTask<Boolean> test = new FutureTask<>(() -> {
                try {
                    invocation.proceed();
                    return true;
                } catch (Throwable failure) {
                    throw new AssertionError(failure);
                } finally {
                    for (Closeable resource : contract.opened) {
                        resource.close();
                    }
                }
            });
            if (contract.place == Place.JDK) {
                Thread.ofPlatform().daemon().start(test).join();
            } else {
                Simulation.run(1, _ -> Thread.ofPlatform().start(test).join());
            }
            test.get();
        }
    }
}
