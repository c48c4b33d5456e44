package weft.net;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.concurrent.ExecutionException;
import weft.hub.Workers;
import weft.sandbox.Sandbox;

/**
 * Closes a client socket as the JDK does. Unless linger is 0, which asks for a reset, the peer first gets the end of the
 * stream. With linger above 0, the close then waits until the data is sent or the time is up.
 */
final class Closing {
    private static final Workers LINGERERS = new Workers("linger", 256);

    private Closing() {}

    static void close(Handle<SocketChannel> handle, int lingerSeconds) {
        handle.closeAndWait(realClose -> {
            if (lingerSeconds != 0) {
                endOutput(handle.channel());
            }
            if (lingerSeconds > 0 && Sandbox.ofCaller() == null) {
                linger(realClose);
            } else {
                realClose.run();
            }
        });
    }

    private static void endOutput(SocketChannel channel) {
        try {
            if (channel.isConnected()) {
                channel.shutdownOutput();
            }
        } catch (IOException _) {
            // The peer has gone already.
        }
    }

    /** A lingering close blocks in the kernel, even on a non-blocking socket. */
    private static void linger(Runnable realClose) {
        if (!Thread.currentThread().isVirtual()) {
            realClose.run();
            return;
        }
        try {
            LINGERERS.submit(realClose).get();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException e) {
            throw new IllegalStateException("Could not close a socket", e);
        }
    }
}
