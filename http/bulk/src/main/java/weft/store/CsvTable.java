package weft.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes a CSV file that Excel opens, and in which no cell runs as a formula. */
@SuppressWarnings("exports") // JSpecify is optional for users.
public final class CsvTable implements Closeable {
    /** Excel would spill the rest of a longer text into other cells. */
    private static final int LONGEST_CELL = 32_000;

    private static final Pattern NUMBER = Pattern.compile("[-+]?\\d++(\\.\\d++)?");
    /** Where Excel's separator is the semicolon, what follows one starts a cell too. */
    private static final Pattern FORMULA_START =
            Pattern.compile("^(?=[\\t\\r]|\\s*+[-=+@\uFF1D\uFF0B\uFF0D\uFF20])|(?<=;)(?=[=@]|[-+][\\w(]*+[(|])");

    private final CsvWriter csv;

    private CsvTable(Writer out) {
        this.csv = CsvWriter.builder().build(out);
    }

    /** Writes the header. Closing the table closes the stream. */
    public static CsvTable begin(OutputStream out, List<String> header) throws IOException {
        out.write("\uFEFF".getBytes(UTF_8)); // Without it, Excel does not take the file for UTF-8.
        CsvTable table = continuing(out);
        table.add(header);
        return table;
    }

    /** For rows that follow earlier ones. */
    public static CsvTable continuing(OutputStream out) {
        return new CsvTable(new OutputStreamWriter(out, UTF_8));
    }

    /** Null is an empty cell. */
    public void add(List<? extends @Nullable String> cells) throws IOException {
        try {
            csv.writeRecord(cells.stream().map(CsvTable::inert).toList());
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    @Override
    public void close() throws IOException {
        csv.close();
    }

    /** An apostrophe makes text of what would be a formula. */
    private static String inert(@Nullable String cell) {
        if (cell == null || NUMBER.matcher(cell).matches()) {
            return Objects.requireNonNullElse(cell, "");
        }
        // The cut may halve a character.
        String kept = new String(
                cell.substring(0, Math.min(cell.length(), LONGEST_CELL)).getBytes(UTF_8), UTF_8);
        return FORMULA_START.matcher(kept.replace('\0', ' ')).replaceAll("'");
    }
}
