package weft.store.warc;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.netpreserve.jwarc.WarcRecord;
import org.netpreserve.jwarc.WarcWriter;

/** Turns records into an archive's bytes. In a compressed one each is a gzip member of its own, so any thread can make it. */
record RecordEncoder(boolean compresses) {
    private static final int BUFFER_SIZE = 16 * 1024;

    /** A payload that is {@code packed} already is stored as it is, since to compress it again would only take time. */
    void write(WarcRecord record, boolean packed, OutputStream out) throws IOException {
        OutputStream kept = CloseShieldOutputStream.wrap(out);
        try (WarcWriter writer = new WarcWriter(Channels.newChannel(compresses ? new Member(kept, packed) : kept))) {
            writer.write(record);
        }
    }

    private static final class Member extends GZIPOutputStream {
        Member(OutputStream out, boolean packed) throws IOException {
            super(out, BUFFER_SIZE);
            def.setLevel(packed ? Deflater.NO_COMPRESSION : Deflater.DEFAULT_COMPRESSION);
        }
    }
}
