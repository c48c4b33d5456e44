package weft.sim.hooks;

import static weft.sim.rewrite.Hook.Kind.ENTRY;

import java.io.FileDescriptor;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NoRouteToHostException;
import java.net.ProtocolFamily;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.sandbox.Sandbox;
import weft.sim.machine.Machine;
import weft.sim.machine.Quarantine;
import weft.sim.rewrite.Hook;

/** Refuses, at the JDK's lowest level, every way to the real network that is not simulated. */
public final class SealHooks {
    private static final Pattern NETWORKING =
            Pattern.compile("(java\\.n(et|io)|javax\\.net|sun\\.n(et|io)|java\\.lang|weft\\.sim\\.hooks)\\..*");

    private SealHooks() {}

    @Hook(
            kind = ENTRY,
            at = {
                "sun/nio/ch/Net.bind(Ljava/net/ProtocolFamily;",
                "sun/nio/ch/UnixDomainSockets.bind(",
                "sun/nio/ch/UnixDomainSockets.connect(",
                "sun/nio/ch/DatagramChannelImpl.send(Ljava/nio/ByteBuffer;",
                "sun/nio/ch/DatagramChannelImpl.blockingSend"
            })
    public static void refuseRealNetwork(@Nullable Machine machine) throws IOException {
        String reason = machine == null ? Quarantine.whyCallerIsSealed() : null;
        if (reason != null) {
            throw new SocketException(sealed(outermostCall(), reason));
        }
        refuseRealSocket(machine);
    }

    /** A process could use the network. Mockito's initialiser starts one only to attach Byte Buddy's agent to this JVM. */
    @Hook(kind = ENTRY, at = "java/lang/ProcessImpl.start")
    public static void refuseProcess(@Nullable Machine machine) throws IOException {
        if (machine == null
                || !machine.isInitialising()
                || !Hooks.isCalledFrom(name -> name.endsWith("ByteBuddyAgent"))) {
            refuseRealNetwork(machine);
        }
    }

    /**
     * As in a process that ends, the action runs only if it is called for. The collector would run it on a real thread, and until then it would
     * keep its whole simulation in memory. The actions of the JDK's core only free resources.
     */
    @Hook(kind = ENTRY, at = "java/lang/ref/Cleaner.register")
    public static @Nullable Object keepFromCleaner(
            @Nullable Machine machine, Cleaner cleaner, Object referent, @Nullable Runnable action) {
        if (machine == null
                || machine.isInitialising()
                || action == null
                || action.getClass().getClassLoader() == null) {
            return null;
        }
        AtomicBoolean cleaned = new AtomicBoolean();
        return (Cleaner.Cleanable) () -> {
            if (!cleaned.getAndSet(true)) {
                action.run();
            }
        };
    }

    @Hook(
            kind = ENTRY,
            at = "sun/nio/ch/Net.connect(Ljava/net/ProtocolFamily;Ljava/io/FileDescriptor;Ljava/net/InetAddress;")
    public static void refuseRealConnection(
            @Nullable Machine machine, ProtocolFamily family, FileDescriptor socket, InetAddress address)
            throws IOException {
        refuseRealNetwork(machine);
        if (address instanceof Inet4Address && address.getAddress()[0] == Sandbox.NETWORK) {
            throw new NoRouteToHostException("No route from here to a simulated host");
        }
    }

    /** Such as one that was opened before the simulation. */
    @Hook(
            kind = ENTRY,
            at = {
                "sun/nio/ch/SocketDispatcher.read",
                "sun/nio/ch/SocketDispatcher.readv",
                "sun/nio/ch/SocketDispatcher.write",
                "sun/nio/ch/SocketDispatcher.writev",
                "sun/nio/ch/SocketChannelImpl.beforeTransferTo",
                "sun/nio/ch/DatagramDispatcher.write",
                "sun/nio/ch/DatagramDispatcher.writev",
                "sun/nio/ch/DatagramChannelImpl.receive(",
                "sun/nio/ch/DatagramChannelImpl.blockingReceive",
                "sun/nio/ch/ServerSocketChannelImpl.implAccept",
                "sun/nio/ch/NioSocketImpl.accept"
            })
    public static void refuseRealSocket(@Nullable Machine machine) throws IOException {
        if (machine != null && !WaitHooks.isCallerLogging()) {
            throw new SocketException(refusal(
                    machine,
                    outermostCall(),
                    machine.isInitialising()
                            ? "it is in the static initialiser of "
                                    + machine.initialisers().getFirst()
                            : "it would reach the real network"));
        }
    }

    /** Its threads would do the work. */
    @Hook(
            kind = ENTRY,
            at = {
                "java/nio/channels/AsynchronousSocketChannel.open",
                "java/nio/channels/AsynchronousServerSocketChannel.open",
                "java/nio/channels/AsynchronousChannelGroup.withThreadPool",
                "java/nio/channels/AsynchronousChannelGroup.withFixedThreadPool",
                "java/nio/channels/AsynchronousChannelGroup.withCachedThreadPool"
            })
    public static void refuseAsynchronousChannel(@Nullable Machine machine) throws IOException {
        if (machine != null && !machine.isInitialising()) {
            throw new SocketException(refusal(machine, outermostCall(), "asynchronous channels are not simulated"));
        }
    }

    /** Its thread waits in the kernel. */
    @Hook(
            kind = ENTRY,
            at = {"*FileSystem.newWatchService", "*Path.register"},
            in = "sun/nio/fs/")
    public static void refuseWatchService(@Nullable Machine machine) {
        if (machine != null && !machine.isInitialising()) {
            throw new UnsupportedOperationException(
                    refusal(machine, outermostCall(), "a WatchService is not simulated"));
        }
    }

    /** The program has chosen a native transport of Netty's by name, or a selector that was opened outside. */
    @Hook(
            kind = ENTRY,
            at = {
                "*/channel/unix/Socket.newSocketStream0",
                "*/channel/unix/Socket.newSocketDgram0",
                "*/channel/unix/Socket.newSocketDomain0",
                "*/channel/epoll/Native.newEpollCreate",
                "*/channel/kqueue/Native.newKQueue",
                "*/channel/uring/Native.createRingBuffer"
            })
    public static void refuseNativeTransport(@Nullable Machine machine) {
        if (machine != null && !machine.isInitialising()) {
            throw new UnsupportedOperationException(
                    refusal(machine, outermostCall(), "a native transport is not simulated. Use NIO"));
        }
    }

    /** A selector that was opened outside would block the carrier, and its wake-up would set a real thread to work. */
    @Hook(
            kind = ENTRY,
            at = {"sun/nio/ch/SelectorImpl.lockAndDoSelect", "*SelectorImpl.wakeup"},
            in = "sun/nio/ch/")
    public static void refuseRealSelector(@Nullable Machine machine) {
        if (machine != null && !machine.isInitialising() && !WaitHooks.isCallerLoggingOrPrinting()) {
            throw new UnsupportedOperationException(refusal(
                    machine, outermostCall(), "the selector was opened outside. Make what owns it in the script"));
        }
    }

    static void refuseLookupIfSealed(String name) throws UnknownHostException {
        String reason = Quarantine.whyCallerIsSealed();
        if (reason != null && !name.equalsIgnoreCase("localhost")) {
            throw new UnknownHostException(sealed("A look-up of " + name, reason));
        }
    }

    /** Also writes it in the trace, since a library may swallow the exception. */
    static String refusal(Machine machine, String call, String reason) {
        String message = call + " is refused in a simulation: " + reason;
        if (!machine.isInitialising()) {
            machine.owner().log(call + " is refused");
        }
        return message;
    }

    private static String sealed(String call, String reason) {
        return call + " is refused: " + reason;
    }

    /** The call by which the program entered the JDK's networking, or else the method that has the hook. */
    private static String outermostCall() {
        List<StackWalker.StackFrame> frames = StackWalker.getInstance().walk(Stream::toList);
        int inside = (int) frames.stream()
                .takeWhile(frame -> NETWORKING.matcher(frame.getClassName()).matches())
                .count();
        boolean isJdkCall = !frames.get(inside - 1).getClassName().equals("java.lang.SimulationHooks");
        StackWalker.StackFrame call = frames.get(isJdkCall ? inside - 1 : inside);
        return call.getClassName().replaceFirst(".*\\.", "") + "." + call.getMethodName();
    }
}
