package weft.examples.tubes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.sync.Condition;
import weft.sync.Held;

/** A connection's bytes. Replies go out when there is nothing more to read, so a pipeline costs one write. */
final class Wire {
    private static final int CHUNK = 2048;

    /** How much is read ahead during a wait. More would hide a hang-up, so it ends the wait. */
    private static final int MOST_AHEAD = 256 << 10;

    private final InputStream in;
    private final OutputStream out;
    private final byte[] chunk = new byte[CHUNK];
    private final Condition arrived = new Condition();
    private byte[] buffer = {};
    private int start;
    private int end;
    private boolean ended;
    private boolean lookingOut;
    private @Nullable Condition onHangUp;

    Wire(Socket socket) throws IOException {
        socket.setTcpNoDelay(true);
        this.in = socket.getInputStream();
        this.out = new BufferedOutputStream(socket.getOutputStream(), CHUNK);
    }

    /** Without its CRLF. One that is too long for any command comes back cut, but still too long. */
    String readLine() throws IOException {
        for (int length = 0; ; length++) {
            need(length + 2);
            if (buffer[start + length] == '\r' && buffer[start + length + 1] == '\n') {
                start += length + 2;
                return new String(buffer, start - length - 2, length, ISO_8859_1);
            }
            if (length > Request.LONGEST_WAIT) {
                start++;
                length--;
            }
        }
    }

    byte[] read(int count) throws IOException {
        need(count);
        start += count;
        return Arrays.copyOfRange(buffer, start - count, start);
    }

    void skip(long count) throws IOException {
        for (long left = count; left > 0; left -= CHUNK) {
            read((int) Math.min(left, CHUNK));
        }
    }

    void writeLine(String line) throws IOException {
        out.write((line + "\r\n").getBytes(ISO_8859_1));
    }

    void writeBlock(String words, byte[] body) throws IOException {
        writeLine(words + " " + body.length);
        out.write(body);
        writeLine("");
    }

    void flush() throws IOException {
        out.flush();
    }

    /** Whether the client has hung up, or might have without our seeing it. */
    boolean isPastWaiting() {
        return ended || end - start >= MOST_AHEAD;
    }

    /**
     * Until the result is closed, a second tasklet reads ahead, and signals if the client hangs up. It is never killed,
     * which would close the socket: its last read becomes the next command's first.
     */
    Held lookOut(Condition condition) {
        onHangUp = condition;
        if (!lookingOut) {
            lookingOut = true;
            Weft.spawnDaemon(() -> {
                while (onHangUp != null && !isPastWaiting()) {
                    receive();
                }
                lookingOut = false;
                if (onHangUp != null) {
                    onHangUp.signal();
                }
            });
        }
        return () -> onHangUp = null;
    }

    private void need(int count) throws IOException {
        if (end - start < count) {
            flush();
        }
        while (end - start < count) {
            if (ended) {
                throw new EOFException();
            }
            if (lookingOut) {
                arrived.await();
            } else {
                receive();
            }
        }
    }

    private void receive() {
        try {
            int count = in.read(chunk);
            ended = count < 0;
            append(Math.max(count, 0));
        } catch (IOException _) {
            ended = true;
        }
        arrived.signal();
    }

    private void append(int count) {
        if (end + count > buffer.length) {
            buffer = Arrays.copyOfRange(buffer, start, start + Math.max(CHUNK, 2 * (end - start + count)));
            end -= start;
            start = 0;
        }
        System.arraycopy(chunk, 0, buffer, end, count);
        end += count;
    }
}
