package weft.store.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.store.OutputFile;
import weft.store.Secrets;
import weft.store.StoreException;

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

    /** Excel would spill the rest of a longer text into other cells. */
    private static final int LONGEST_CELL = 32_000;

    private static final Pattern NUMBER = Pattern.compile("[-+]?\\d++(\\.\\d++)?");

    /** Where Excel's separator is the semicolon, what follows one starts a cell too. */
    private static final Pattern FORMULA_START =
            Pattern.compile("^(?=[\\t\\r]|\\s*+[-=+@\uFF1D\uFF0B\uFF0D\uFF20])|(?<=;)(?=[=@]|[-+][\\w(]*+[(|])");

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
            StringWriter rows = new StringWriter();
            try (CsvWriter csv = CsvWriter.builder().build(rows)) {
                for (String line : new String(recordLines, UTF_8).split("\n", 0)) {
                    csv.writeRecord(cellsOf(JsonTree.parse(line)));
                }
            }
            out.write(rows.toString().getBytes(UTF_8));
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

    private void rewrite() throws IOException {
        NavigableMap<Long, long[]> places = new TreeMap<>();
        new RecordFile(records).scanWithPlaces((stored, start, length) -> {
            places.put(stored.row().number(), new long[] {start, length});
            listColumns.addAll(stored.row().columns().keySet());
            if (stored.rowStatus().change() != null && !resultColumns.contains("change")) {
                resultColumns.add("change");
            }
        });
        try (RandomAccessFile source = new RandomAccessFile(records.toFile(), "r");
                Writer out = Files.newBufferedWriter(path);
                CsvWriter csv = CsvWriter.builder().build(out)) {
            out.write('\uFEFF'); // Without it, Excel does not take the file for UTF-8.
            csv.writeRecord(header());
            for (long[] place : places.values()) {
                byte[] line = new byte[(int) place[1]];
                source.seek(place[0]);
                source.readFully(line);
                csv.writeRecord(cellsOf(JsonTree.parse(new String(line, UTF_8))));
            }
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private List<String> header() {
        List<String> ours =
                Stream.concat(Stream.of("row", "input"), resultColumns.stream()).toList();
        Stream<String> theirs = listColumns.stream()
                .map(name -> ours.stream().anyMatch(name::equalsIgnoreCase) ? name + " (list)" : name);
        return Stream.of(Stream.of("row", "input"), theirs, resultColumns.stream())
                .flatMap(names -> names)
                .map(ResultTable::inert)
                .toList();
    }

    private List<String> cellsOf(JsonTree record) {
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
        return cells.stream().map(ResultTable::inert).toList();
    }

    /** An apostrophe makes text of what would be a formula. */
    private static String inert(@Nullable String cell) {
        if (cell == null || NUMBER.matcher(cell).matches()) {
            return Objects.requireNonNullElse(cell, "");
        }
        String kept = new String(
                cell.substring(0, Math.min(cell.length(), LONGEST_CELL)).getBytes(UTF_8),
                UTF_8); // The cut may halve a character.
        return FORMULA_START.matcher(kept.replace('\0', ' ')).replaceAll("'");
    }
}
