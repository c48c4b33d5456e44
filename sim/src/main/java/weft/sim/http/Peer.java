package weft.sim.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import javax.net.ssl.SSLSocket;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpVersion;

/** A client's connection. */
public final class Peer {
    private final Socket tcp;
    private final Socket socket;
    private final OutputStream out;

    /** @param socket the TCP one, or TLS on it */
    Peer(Socket tcp, Socket socket) throws IOException {
        this.tcp = tcp;
        this.socket = socket;
        this.out = new BufferedOutputStream(socket.getOutputStream());
    }

    /** Bypasses HTTP. */
    public void sendRaw(byte[] bytes) throws ClientGoneException {
        write(bytes, 0, bytes.length);
        flush();
    }

    /** Without TLS's goodbye, as a server that dies. */
    public void hangUp(boolean byReset) {
        try (tcp) {
            tcp.setSoLinger(byReset, 0);
        } catch (IOException _) {
            // It was closed already.
        }
    }

    boolean isOpen() {
        return !tcp.isClosed();
    }

    InputStream input() throws IOException {
        return socket.getInputStream();
    }

    Incoming incoming(String method, String target, HttpVersion version, HttpFields fields) {
        return new Incoming(
                method,
                target,
                version.asString().replace("2.0", "2"),
                socket instanceof SSLSocket,
                fields,
                new ByteArrayOutputStream(),
                tcp.getInetAddress());
    }

    void write(String ascii) throws ClientGoneException {
        write(ascii.getBytes(ISO_8859_1), 0, ascii.length());
    }

    void write(byte[] bytes, int offset, int length) throws ClientGoneException {
        try {
            out.write(bytes, offset, length);
        } catch (IOException e) {
            throw new ClientGoneException(e);
        }
    }

    void flush() throws ClientGoneException {
        try {
            out.flush();
        } catch (IOException e) {
            throw new ClientGoneException(e);
        }
    }
}
