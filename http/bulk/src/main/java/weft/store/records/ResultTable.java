package weft.store.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.store.CsvTable;
import weft.store.OutputFile;
import weft.store.Secrets;
import weft.store.StoreException;
import weft.store.io.BlockCache;
import weft.store.io.LongArray;

/**
 * The records as a CSV file that Excel opens. It is only a view of them: rows are added as they end, and at the start and
 * the end of a run all of it is written afresh from the records, in the list's order.
 */
public final class ResultTable implements AutoCloseable {
    private static final List<String> RESULT_COLUMNS = List.of(
            "url",
            "status",
            "error",
            "message",
            "bytes",
            "sha256",
            "content_type",
            "file",
            "attempts",
            "fetched_at",
            "elapsed_ms");

    private final Path path;
    private final Path records;
    private final SequencedSet<String> listColumns;
    private final List<String> resultColumns = new ArrayList<>(RESULT_COLUMNS);
    private final OutputFile file;

    public ResultTable(Path path, Path records, List<String> listColumns, List<String> extraColumns)
            throws IOException {
        this.path = path;
        this.records = records;
        this.listColumns =
                listColumns.stream().map(Secrets::hideInText).collect(Collectors.toCollection(LinkedHashSet::new));
        resultColumns.addAll(extraColumns);
        rewrite();
        this.file = OutputFile.open(path);
    }

    /** Blocks. */
    public void add(byte[] recordLines) {
        file.append(out -> {
            ByteArrayOutputStream rows = new ByteArrayOutputStream();
            try (CsvTable table = CsvTable.continuing(rows)) {
                for (String line : new String(recordLines, UTF_8).split("\n", 0)) {
                    table.add(cellsOf(JsonTree.parse(line)));
                }
            }
            rows.writeTo(out);
        });
    }

    @Override
    public void close() {
        file.close();
        try {
            rewrite();
        } catch (IOException e) {
            throw StoreException.cannotWrite(path, e);
        }
    }

    /** A table that exists is replaced only by a whole one. */
    private void rewrite() throws IOException {
        if (!Files.isRegularFile(path)) {
            writeAll(path);
            return;
        }
        Path real = path.toRealPath();
        Path next = Path.of(real + ".merging");
        try {
            Files.deleteIfExists(next);
            Files.createFile(next, PosixFilePermissions.asFileAttribute(Files.getPosixFilePermissions(real)));
            writeAll(next);
            Files.move(next, real, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(next);
        }
    }

    private void writeAll(Path target) throws IOException {
        LongArray places = new LongArray();
        BitSet rows = new BitSet();
        new RecordFile(records).scanWithPlaces((stored, start, length) -> {
            long row = stored.row().number();
            rows.set((int) row);
            places.set(2 * row, start);
            places.set(2 * row + 1, length);
            listColumns.addAll(stored.row().columns().keySet());
            if (stored.rowStatus().change() != null && !resultColumns.contains("change")) {
                resultColumns.add("change");
            }
        });
        try (BlockCache source = new BlockCache(records);
                CsvTable table = CsvTable.begin(Files.newOutputStream(target), header())) {
            for (int row = rows.nextSetBit(0); row >= 0; row = rows.nextSetBit(row + 1)) {
                table.add(cellsOf(JsonTree.parse(source.read(places.get(2L * row), (int) places.get(2L * row + 1)))));
            }
        }
    }

    private List<String> header() {
        List<String> ours =
                Stream.concat(Stream.of("row", "input"), resultColumns.stream()).toList();
        Stream<String> theirs = listColumns.stream()
                .map(name -> ours.stream().anyMatch(name::equalsIgnoreCase) ? name + " (list)" : name);
        return Stream.of(Stream.of("row", "input"), theirs, resultColumns.stream())
                .flatMap(names -> names)
                .toList();
    }

    private List<@Nullable String> cellsOf(JsonTree record) {
        List<@Nullable String> cells = new ArrayList<@Nullable String>();
        cells.add(record.text("row"));
        cells.add(record.text("input"));
        listColumns.forEach(name -> cells.add(record.object("columns").text(name)));
        resultColumns.forEach(name -> cells.add(
                switch (name) {
                    case "error" -> record.object("error").text("code");
                    case "message" -> record.object("error").text("message");
                    default -> record.text(name);
                }));
        return cells;
    }
}
