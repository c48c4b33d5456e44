package weft.net;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.concurrent.ExecutionException;
import weft.hub.Workers;

/**
 * Closes a client socket so that, by the time {@code close} returns, the peer has been told what the JDK's socket would
 * have told it.
 *
 * <pre>
 * linger   the peer gets    close returns
 * off      end of stream    at once; the selectors let go later
 * 0        a reset          once the selectors have let go, since only the real close resets
 * above 0  end of stream    likewise, and once the data is sent or the time is up
 * </pre>
 */
final class Closing {
    private Closing() {}

    static void close(Handle<SocketChannel> handle, int lingerSeconds) {
        if (lingerSeconds == 0) {
            handle.closeAndWait(Runnable::run);
        } else if (lingerSeconds > 0) {
            handle.closeAndWait(realClose -> {
                endOutput(handle.channel());
                linger(realClose);
            });
        } else {
            try {
                handle.use(channel -> {
                    handle.close(); // First, so that a blocked writer hears of a close and not of a broken pipe.
                    endOutput(channel);
                    return channel;
                });
            } catch (IOException _) {
                // Another thread has closed it.
            }
        }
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
            Workers.OFFLOAD.submit(realClose).get();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException e) {
            throw new IllegalStateException("Could not close a socket", e);
        }
    }
}
