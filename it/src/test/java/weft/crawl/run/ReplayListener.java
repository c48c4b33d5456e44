package weft.crawl.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;

/**
 * A loopback socket for jwarc's replay server. That follows every answer with a 404, which a browser may take for the answer to
 * its next request. Here a 404 ends the connection instead.
 */
final class ReplayListener extends ServerSocket {
    ReplayListener() throws IOException {
        super(0, 50, InetAddress.getLoopbackAddress());
    }

    @Override
    public Socket accept() throws IOException {
        Socket socket = new Socket() {
            @Override
            public OutputStream getOutputStream() throws IOException {
                return refusingNotFound(super.getOutputStream());
            }
        };
        implAccept(socket);
        return socket;
    }

    private static OutputStream refusingNotFound(OutputStream wire) {
        return new FilterOutputStream(wire) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                if (new String(bytes, offset, length, ISO_8859_1).startsWith("HTTP/1.1 404")) {
                    throw new SocketException("not found"); // The server closes the socket at this.
                }
                out.write(bytes, offset, length);
            }
        };
    }
}
