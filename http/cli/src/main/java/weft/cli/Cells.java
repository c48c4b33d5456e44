package weft.cli;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.cli.Lines.Line;

/** Splits the rows of a table. A quoted cell may go on over several lines. */
final class Cells {
    private static final int MOST_LINES = 1000;

    private final char separator;
    private final Pattern splitter;
    private final CsvReader.CsvReaderBuilder csv;

    Cells(char separator) {
        this.separator = separator;
        this.splitter = Pattern.compile(String.valueOf(separator), Pattern.LITERAL);
        this.csv = CsvReader.builder()
                .fieldSeparator(separator)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .allowExtraCharsAfterClosingQuote(true);
    }

    char separator() {
        return separator;
    }

    /**
     * The row that starts with the line, or null if a quote in it is never closed.
     *
     * @param more the lines after it, and then null. It may end early at one that cannot be the inside of a cell
     */
    @Nullable
    List<String> read(Line first, Supplier<@Nullable Line> more) {
        if (first.text().indexOf('"') < 0) {
            return split(first.text());
        }
        StringBuilder text = new StringBuilder(first.text());
        List<String> cells = parseIfWhole(text);
        for (int lines = 1; cells == null && lines < MOST_LINES && text.length() < Lines.LONGEST; lines++) {
            Line next = more.get();
            if (next == null) {
                break;
            }
            text.append('\n').append(next.text());
            cells = next.text().indexOf('"') < 0 ? null : parseIfWhole(text);
        }
        return cells;
    }

    /** Pays no heed to quotes. */
    List<String> split(String line) {
        return List.of(splitter.split(line, -1));
    }

    /** The parser takes an open quote at the end of its input, so it is given one more row for that to swallow. */
    private @Nullable List<String> parseIfWhole(StringBuilder text) {
        try (Stream<CsvRecord> rows = csv.ofCsvRecord(text + "\n.").stream()) {
            List<CsvRecord> all = rows.toList();
            return all.size() > 1 ? all.getFirst().getFields() : null;
        } catch (CsvParseException _) {
            return null;
        }
    }
}
