package weft.examples;

import java.io.BufferedInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import weft.Weft;

/** A file that a tasklet can read without holding up the others, even if it is a slow pipe. */
final class OffloadedFile extends FilterInputStream {
    private OffloadedFile(InputStream file) {
        super(file);
    }

    /** A dash names the standard input. */
    static InputStream open(String name) throws FileNotFoundException {
        InputStream file = name.equals("-") ? new FileInputStream(FileDescriptor.in) : new FileInputStream(name);
        return new BufferedInputStream(new OffloadedFile(file), 1 << 16);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        return Weft.offload(() -> in.read(bytes, offset, length));
    }
}
