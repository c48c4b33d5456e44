package weft.http;

import java.io.InputStream;
import java.net.InetAddress;
import org.eclipse.jetty.http.HttpFields;

/**
 * One response, on its way up the steps. Its body has yet to be read, and it holds its connection and its slot until it
 * is closed.
 */
record Reply(int status, HttpFields headers, InetAddress peer, InputStream body, Runnable release)
        implements AutoCloseable {
    Reply withBody(InputStream other, Runnable alsoRelease) {
        return new Reply(status, headers, peer, other, () -> {
            try {
                release.run();
            } finally {
                alsoRelease.run();
            }
        });
    }

    @Override
    public void close() {
        release.run();
    }
}
