package weft.net;

import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketException;

/** A SOCKS tunnel's streams. When an interrupt closes the tunnel, the user's own socket has to close too. */
final class TunnelStreams {
    private TunnelStreams() {}

    static InputStream input(Socket tunnel) throws IOException {
        return new FilterInputStream(tunnel.getInputStream()) {
            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                try {
                    return in.read(bytes, offset, length);
                } catch (SocketException e) {
                    throw forOuterSocket(e);
                }
            }
        };
    }

    static OutputStream output(Socket tunnel) throws IOException {
        return new FilterOutputStream(tunnel.getOutputStream()) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                try {
                    out.write(bytes, offset, length);
                } catch (SocketException e) {
                    throw forOuterSocket(e);
                }
            }
        };
    }

    /** {@link Socket} closes itself when its impl throws InterruptedIOException on an interrupted virtual thread. */
    private static IOException forOuterSocket(SocketException e) {
        Thread thread = Thread.currentThread();
        return thread.isVirtual() && thread.isInterrupted() ? new InterruptedIOException() : e;
    }
}
