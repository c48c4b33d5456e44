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
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes a CSV file that Excel opens, and in which no cell runs as a formula. */
@SuppressWarnings("exports") // JSpecify is optional for users.
public final class CsvTable implements Closeable {
    /** Excel would spill the rest of a longer text into other cells. */
    private static final int LONGEST_CELL = 32_000;

    private static final Pattern NUMBER = Pattern.compile("[-+]?\\d++(\\.\\d++)?");
    private static final Pattern FORMULA = Pattern.compile("[\\t\\r]|\\s*+[-=+@\uFF1D\uFF0B\uFF0D\uFF20]");

    /** Where Excel's separator is the semicolon, what follows one starts a cell too. A sign does harm only before a call. */
    private static final Pattern BEFORE_LATER_FORMULA = Pattern.compile(";(?=[=@]|[-+][^;(|]*+[(|])");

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
        if (cell == null) {
            return "";
        }
        // The cut may halve a character, which the encoder then replaces.
        String kept = cell.substring(0, Math.min(cell.length(), LONGEST_CELL)).replace('\0', ' ');
        boolean isFormula = !kept.isEmpty()
                && !Character.isLetterOrDigit(kept.charAt(0))
                && FORMULA.matcher(kept).lookingAt()
                && !NUMBER.matcher(cell).matches();
        String text = kept.indexOf(';') < 0
                ? kept
                : BEFORE_LATER_FORMULA.matcher(kept).replaceAll(";'");
        return isFormula ? "'" + text : text;
    }
}
