package weft.store.warc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.LongStream;
import org.netpreserve.jwarc.WarcReader;
import org.netpreserve.jwarc.WarcRecord;
import org.netpreserve.jwarc.WarcRequest;
import org.netpreserve.jwarc.WarcResponse;
import weft.store.StoreException;
import weft.store.io.Digests;

/** What an earlier run's archive holds. It takes 8 bytes for each response. */
public final class ArchiveScan {
    /** Tells apart the responses to URLs that differ only in what is hidden. */
    static final String ROW_FIELD = "Weft-Row";

    private static final int TRAILER = 4;

    private final LongStream.Builder seen = LongStream.builder();
    private long[] urls = {};
    private long wholeSize;
    private long lastStart;
    private boolean trailerMissing;

    private ArchiveScan() {}

    /** Changes nothing. An archive that is damaged anywhere but at its end is refused. */
    public static ArchiveScan of(Path path) throws IOException {
        ArchiveScan scan = new ArchiveScan();
        if (Files.exists(path) && Files.size(path) > 0) {
            scan.read(path);
        }
        scan.urls = scan.seen.build().sorted().toArray();
        return scan;
    }

    /** Where the last whole response ends. A request without its response counts as torn. */
    public long wholeSize() {
        return wholeSize;
    }

    /** Takes the URL as the row's record has it. */
    public boolean has(String url, long row) {
        return Arrays.binarySearch(urls, Digests.key(url)) >= 0
                || Arrays.binarySearch(urls, Digests.key(url + " " + row)) >= 0;
    }

    private void read(Path path) throws IOException {
        try (FileChannel file = FileChannel.open(path)) {
            if (!readRecords(file) || !isRecordStart(file, lastStart)) {
                throw StoreException.refused(
                        "cannot resume: " + path + " is no archive, or is damaged after byte " + wholeSize);
            }
        }
    }

    /** Returns whether nothing but the end of the file stopped it. */
    private boolean readRecords(FileChannel file) throws IOException {
        long size = file.size();
        WarcReader reader = null;
        try {
            reader = new WarcReader(file);
            reader.onWarning(_ -> trailerMissing = true);
            for (WarcRecord current = reader.next().orElse(null); current != null && !trailerMissing; ) {
                WarcRecord previous = current;
                try {
                    current = reader.next().orElse(null);
                } finally {
                    // The reader moves its position once it is past the record, even if the next one is torn.
                    if (reader.position() > lastStart && reader.position() <= size && !trailerMissing) {
                        passed(previous, reader.position());
                    }
                }
            }
        } catch (EOFException _) {
            return true;
        } catch (IOException | IllegalArgumentException _) {
            if (!trailerMissing) {
                return false;
            }
        }
        return !trailerMissing || Objects.requireNonNull(reader).position() + TRAILER > size;
    }

    /** The reader would take a short text for the torn start of a record in the old ARC format. */
    private static boolean isRecordStart(FileChannel file, long position) throws IOException {
        String start =
                new String(Channels.newInputStream(file.position(position)).readNBytes(5), ISO_8859_1);
        return "WARC/".startsWith(start) || start.startsWith("\037");
    }

    private void passed(WarcRecord whole, long end) {
        lastStart = end;
        if (whole instanceof WarcResponse response) {
            Optional<String> row = response.headers().first(ROW_FIELD);
            seen.add(Digests.key(
                    response.target() + row.map(number -> " " + number).orElse("")));
        }
        if (!(whole instanceof WarcRequest)) {
            wholeSize = end;
        }
    }
}
