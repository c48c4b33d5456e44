package weft.http.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;

/** Reads the HTTP/1 requests of one connection, for a {@link ScriptedServer}. An early end is an EOFException. */
public final class RequestReader {
    private final InputStream in;

    public RequestReader(InputStream socket) {
        this.in = new BufferedInputStream(socket);
    }

    public String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException();
            }
            line.append((char) next);
        }
        return line.substring(0, line.length() - 1);
    }

    public InputStream body(Map<String, String> headers) {
        return new InputStream() {
            private boolean moreChunks = headers.containsKey("transfer-encoding");
            private boolean inChunk;
            private long left = Long.parseLong(headers.getOrDefault("content-length", "0"));

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                if (left == 0 && moreChunks) {
                    beginChunk();
                }
                if (left == 0) {
                    return -1;
                }
                int count = in.read(bytes, offset, (int) Math.min(length, left));
                if (count < 0) {
                    throw new EOFException();
                }
                left -= count;
                return count;
            }

            private void beginChunk() throws IOException {
                if (inChunk) {
                    assertThat(line()).isEmpty();
                }
                inChunk = true;
                left = Long.parseLong(line(), 16);
                moreChunks = left > 0;
                if (!moreChunks) {
                    assertThat(line()).isEmpty();
                }
            }
        };
    }
}
