package weft.http.connect;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.security.NoSuchAlgorithmException;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.call.Option.TlsSettings;
import weft.http.call.PhaseClock.Phase;
import weft.http.connect.tls.HelloFault;
import weft.http.connect.tls.ServerName;
import weft.http.url.Url;
import weft.sync.Semaphore;

/** A TLS handshake. The connecting tasklet moves its bytes, and its milliseconds of arithmetic are done off the hub. */
final class Handshake {
    private static final String DOING = "making the TLS handshake";

    /** A record, with the most that encryption can add. */
    private static final int RECORD_SIZE = 18 * 1024 + 5;

    /** The engine wants room for a whole record at each wrap, however little it writes. */
    private static final int USUAL_FLIGHT_SIZE = 1024;

    /** The certificate does not cover a name that is {@linkplain ServerName#isMatchedHere matched here}. */
    static final class NameMismatchException extends SSLHandshakeException {
        private static final long serialVersionUID = 1;

        NameMismatchException(ServerName name) {
            super("the certificate is not for " + name);
        }
    }

    private enum Next {
        WRITE,
        READ,
        NOTHING
    }

    private final ConnectAttempt attempt;
    private final PendingSocket socket;
    private final ServerName name;
    private final Semaphore cores;
    private final ByteBuffer firstBytes = ByteBuffer.allocate(HelloFault.TELLING_BYTES);
    private final ByteBuffer in = ByteBuffer.allocate(RECORD_SIZE).flip();
    private final ByteBuffer out = ByteBuffer.allocate(RECORD_SIZE + USUAL_FLIGHT_SIZE);

    /** @param cores keeps the pool from taking the hub's own share of the processors */
    Handshake(ConnectAttempt attempt, PendingSocket socket, ServerName name, Semaphore cores) {
        this.attempt = attempt;
        this.socket = socket;
        this.name = name;
        this.cores = cores;
    }

    /** The first use of the JVM's default context loads its trust store. Plain HTTP never pays for that. */
    SSLEngine perform(@Nullable SSLContext context, boolean offerHttp2) throws FetchException {
        attempt.enter(Phase.TLS);
        try {
            SSLEngine engine = compute(() -> begin(context, attempt.target(), offerHttp2));
            Next next = advance(engine); // The hello has been made, and is only wrapped.
            write();
            while (next != Next.NOTHING) {
                if (next == Next.READ) {
                    read();
                }
                next = compute(() -> advance(engine));
                if (name.isMatchedHere()) {
                    checkName(engine, next == Next.NOTHING); // Before a client certificate can go out.
                }
                write();
            }
            return engine;
        } catch (FetchException e) {
            throw e;
        } catch (SSLException | RuntimeException e) {
            throw new FetchException(
                    Code.TLS, HelloFault.explain(firstBytes.flip()).orElse("TLS failed: " + e.getMessage()), e);
        } catch (IOException e) {
            throw new FetchException(Code.CONNECT, "The server closed the connection during the handshake", e);
        }
    }

    /** What was read past the handshake's end. */
    ByteBuffer unread() {
        return in;
    }

    private <T> T compute(Weft.Computation<T, SSLException> work) throws SSLException {
        try (var _ = cores.acquire()) {
            return Weft.offload(work);
        }
    }

    private SSLEngine begin(@Nullable SSLContext context, Url url, boolean offerHttp2) throws SSLException {
        SSLEngine engine;
        try {
            engine = (context != null ? context : SSLContext.getDefault()).createSSLEngine(url.bareHost(), url.port());
        } catch (NoSuchAlgorithmException e) {
            throw new SSLException("the JVM's default context cannot be set up. " + e.getMessage(), e);
        }
        engine.setUseClientMode(true);
        TlsSettings own = attempt.destination().tls();
        if (own != null && own.parameters() != null) {
            engine.setSSLParameters(own.parameters());
        }
        SSLParameters parameters = engine.getSSLParameters();
        name.applyTo(parameters);
        parameters.setApplicationProtocols(offerHttp2 ? new String[] {"h2", "http/1.1"} : new String[] {"http/1.1"});
        engine.setSSLParameters(parameters);
        engine.beginHandshake();
        return engine;
    }

    private Next advance(SSLEngine engine) throws SSLException {
        ByteBuffer nothing = ByteBuffer.allocate(0);
        ByteBuffer scratch =
                ByteBuffer.allocate(in.remaining()); // The engine wants room, though a handshake puts nothing there.
        while (true) {
            switch (engine.getHandshakeStatus()) {
                case NEED_TASK -> engine.getDelegatedTask().run();
                case NEED_WRAP -> {
                    if (statusOf(engine.wrap(nothing, out)) == Status.BUFFER_OVERFLOW) {
                        return Next.WRITE;
                    }
                }
                case NEED_UNWRAP, NEED_UNWRAP_AGAIN -> {
                    if (statusOf(engine.unwrap(in, scratch)) == Status.BUFFER_UNDERFLOW) {
                        return Next.READ;
                    }
                }
                case FINISHED, NOT_HANDSHAKING -> {
                    return Next.NOTHING;
                }
            }
        }
    }

    private void checkName(SSLEngine engine, boolean finished) throws SSLException {
        SSLSession session = finished ? engine.getSession() : engine.getHandshakeSession();
        Certificate leaf = session == null ? null : leafOf(session);
        if (leaf == null && !finished) {
            return;
        }
        if (!(leaf instanceof X509Certificate certificate && name.isCoveredBy(certificate))) {
            throw new NameMismatchException(name);
        }
    }

    private static @Nullable Certificate leafOf(SSLSession session) {
        try {
            return session.getPeerCertificates()[0];
        } catch (SSLPeerUnverifiedException _) {
            return null;
        }
    }

    private static Status statusOf(SSLEngineResult result) throws SSLException {
        if (result.getStatus() == Status.CLOSED) {
            throw new SSLHandshakeException("the server has ended the handshake");
        }
        return result.getStatus();
    }

    private void read() throws IOException {
        if (!in.compact().hasRemaining()) {
            throw new SSLHandshakeException("a record is too long");
        }
        int count;
        do {
            attempt.await(socket.ready(SelectionKey.OP_READ), DOING);
            count = socket.channel().read(in);
        } while (count == 0);
        if (count < 0) {
            throw new EOFException();
        }
        firstBytes.put(in.slice(in.position() - count, Math.min(count, firstBytes.remaining())));
        in.flip();
    }

    private void write() throws IOException {
        for (out.flip(); out.hasRemaining(); ) {
            if (socket.channel().write(out) == 0) {
                attempt.await(socket.ready(SelectionKey.OP_WRITE), DOING);
            }
        }
        out.clear();
    }
}
