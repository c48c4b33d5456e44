package weft.http.jdk.url;

import java.io.ByteArrayOutputStream;

/** A request's body, kept until it is sent. Like the JDK's, it ignores what is written after it has been closed. */
final class BufferedOutput extends ByteArrayOutputStream {
    private boolean closed;

    @Override
    public synchronized void write(int value) {
        if (!closed) {
            super.write(value);
        }
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        if (!closed) {
            super.write(bytes, offset, length);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
    }

    /** Frees the body, once it has been sent. */
    synchronized void discard() {
        closed = true;
        buf = new byte[0];
        count = 0;
    }
}
