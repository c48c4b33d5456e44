package weft.http.wire;

import java.io.EOFException;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLException;
import org.eclipse.jetty.io.ArrayByteBufferPool;
import org.eclipse.jetty.io.ByteBufferPool;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.ssl.SslConnection;
import org.jspecify.annotations.Nullable;

/** Jetty's TLS, on an engine whose handshake is over. */
public final class TlsConnection extends SslConnection {
    /** As Jetty's own client allows. */
    private static final int MOST_RENEGOTIATIONS = 5;

    public static final ByteBufferPool BUFFERS =
            new ArrayByteBufferPool(0, 4096, 64 * 1024, Integer.MAX_VALUE, 0, 32 << 20);

    private boolean toldOfHandshake;
    private @Nullable SSLException failure;

    private TlsConnection(HubEndPoint socket, SSLEngine engine) {
        super(BUFFERS, socket, null, socket, engine, true, true);
    }

    /** Takes over from a finished handshake, and the bytes that were read past its end. Returns the plain text's end point. */
    public static EndPoint on(HubEndPoint socket, SSLEngine engine, ByteBuffer unread) {
        TlsConnection connection = new TlsConnection(socket, engine);
        connection.setRenegotiationAllowed(!"h2".equals(engine.getApplicationProtocol())); // HTTP/2 forbids it.
        connection.setRenegotiationLimit(MOST_RENEGOTIATIONS);
        if (unread.hasRemaining()) {
            connection.onUpgradeTo(unread);
        }
        socket.setConnection(connection);
        return connection.getSslEndPoint();
    }

    /** Until Jetty has seen a handshake finish, it takes any failure for the handshake's. A client writes first. */
    @Override
    protected SSLEngineResult wrap(SSLEngine engine, ByteBuffer[] input, ByteBuffer output) throws SSLException {
        SSLEngineResult result = super.wrap(engine, input, output);
        if (toldOfHandshake || result.getStatus() != SSLEngineResult.Status.OK) {
            return result;
        }
        toldOfHandshake = true;
        return new SSLEngineResult(
                result.getStatus(),
                SSLEngineResult.HandshakeStatus.FINISHED,
                result.bytesConsumed(),
                result.bytesProduced());
    }

    /** Many servers hang up without TLS's goodbye, which Jetty lets pass. Half a record, though, proves a cut. */
    @Override
    protected SSLEngineResult unwrap(SSLEngine engine, ByteBuffer input, ByteBuffer output) throws SSLException {
        try {
            SSLEngineResult result = super.unwrap(engine, input, output);
            if (result.getStatus() == SSLEngineResult.Status.BUFFER_UNDERFLOW
                    && input.hasRemaining()
                    && getEndPoint().isInputShutdown()) {
                throw new SSLException("a record broke off", new EOFException());
            }
            return result;
        } catch (SSLException e) {
            failure = e;
            throw e;
        }
    }

    @Nullable
    SSLException failure() {
        return failure;
    }
}
