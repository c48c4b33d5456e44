package weft.store.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.BitSet;
import org.apache.commons.io.FileUtils;
import weft.store.StoreException;
import weft.store.records.RecordFormat.Stored;

/**
 * A file of records from an earlier run. Records that replace some of them gather in a second file, which is merged in by
 * a rename. So at every moment the first has at most one record for a row, and loses none.
 */
public record RecordFile(Path path) {
    private static final String RECORD_START = "{\"row\":";
    /** Above the longest row, header line, response head and redirects together, with every character escaped. */
    private static final int LONGEST_RECORD = 32 << 20;

    interface Visitor {
        void visit(Stored stored, String line) throws IOException;
    }

    /** Is told where each record's line is, in bytes. */
    interface PlaceVisitor {
        void visit(Stored stored, long start, int length) throws IOException;
    }

    public RecordFile replacements() {
        return new RecordFile(Path.of(path + ".replacing"));
    }

    /** Visits the whole records, and returns their size in bytes. A torn one may follow them. */
    long scan(Visitor visitor) throws IOException {
        return scanLines((stored, line, _, _) -> visitor.visit(stored, line));
    }

    void scanWithPlaces(PlaceVisitor visitor) throws IOException {
        scanLines((stored, _, start, length) -> visitor.visit(stored, start, length));
    }

    /** Whether the file starts as records do. */
    public boolean looksLikeRecords() {
        try (InputStream in = Files.newInputStream(path)) {
            return new String(in.readNBytes(RECORD_START.length()), UTF_8).equals(RECORD_START);
        } catch (IOException _) {
            return false;
        }
    }

    private interface LineVisitor {
        void visit(Stored stored, String line, long start, int length) throws IOException;
    }

    private long scanLines(LineVisitor visitor) throws IOException {
        if (!Files.exists(path)) {
            return 0;
        }
        long whole = 0;
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        try (InputStream in = new FileInputStream(path.toFile())) {
            byte[] block = new byte[1 << 16];
            long number = 1;
            for (int count = in.read(block); count > 0; count = in.read(block)) {
                int start = 0;
                for (int i = 0; i < count; i++) {
                    if (block[i] == '\n') {
                        line.write(block, start, i + 1 - start);
                        visit(line, number++, whole, visitor);
                        whole += line.size();
                        line.reset();
                        start = i + 1;
                    }
                }
                line.write(block, start, count - start);
                if (line.size() > LONGEST_RECORD) {
                    throw notRecords(number);
                }
            }
            String torn = line.toString(UTF_8).replace("\0", "");
            if (whole == 0 && !torn.startsWith(RECORD_START) && !RECORD_START.startsWith(torn)) {
                throw notRecords(number);
            }
        }
        return whole;
    }

    /** Takes the replacements in, if there are any. To be cut off in this does no harm. */
    public void merge() {
        Path merged = Path.of(path + ".merging");
        try {
            BitSet replaced = new BitSet();
            replacements().scan((stored, _) -> replaced.set((int) stored.row().number()));
            if (!replaced.isEmpty()) {
                Path real = path.toRealPath();
                merged = Path.of(real + ".merging");
                writeMerged(merged, replaced);
                Files.setPosixFilePermissions(merged, Files.getPosixFilePermissions(real));
                Files.move(merged, real, StandardCopyOption.ATOMIC_MOVE);
            }
            Files.deleteIfExists(replacements().path);
        } catch (IOException e) {
            FileUtils.deleteQuietly(merged.toFile());
            throw StoreException.cannotWrite(path, e);
        }
    }

    private void writeMerged(Path merged, BitSet replaced) throws IOException {
        try (FileOutputStream file = new FileOutputStream(merged.toFile());
                Writer out = new BufferedWriter(new OutputStreamWriter(file, UTF_8))) {
            scan((stored, line) -> out.write(replaced.get((int) stored.row().number()) ? "" : line));
            replacements().scan((_, line) -> out.write(line));
            out.flush();
            file.getFD().sync();
        }
    }

    private void visit(ByteArrayOutputStream bytes, long number, long start, LineVisitor visitor) throws IOException {
        String line = bytes.toString(UTF_8);
        Stored stored = RecordFormat.parse(line);
        if (stored != null) {
            visitor.visit(stored, line, start, bytes.size());
        } else if (!line.isBlank()) {
            throw notRecords(number);
        }
    }

    private StoreException notRecords(long line) {
        return StoreException.refused("cannot resume: line " + line + " of " + path + " is not a record");
    }
}
