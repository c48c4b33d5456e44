package weft.http.body;

import java.io.IOException;
import java.io.OutputStream;

/** A body that is in memory. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record ByteContent(byte[] bytes) implements Content {
    @Override
    public long length() {
        return bytes.length;
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
        out.write(bytes);
    }

    @Override
    public boolean isSpent() {
        return false;
    }
}
