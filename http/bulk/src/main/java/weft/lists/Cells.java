package weft.lists;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.lists.Lines.Line;

/** Splits the rows of a table. A quoted cell may go on over several lines. */
final class Cells {
    /** The cells of a row: as many as a spreadsheet has. */
    static final int MOST = 16_384;

    private static final int MOST_LINES = 1000;

    private final char separator;
    private final Pattern splitter;
    private final CsvReader.CsvReaderBuilder strict;
    private final CsvReader.CsvReaderBuilder lenient;

    Cells(char separator) {
        this.separator = separator;
        this.splitter = Pattern.compile(String.valueOf(separator), Pattern.LITERAL);
        this.strict = dialect(separator);
        this.lenient = dialect(separator).allowExtraCharsAfterClosingQuote(true);
    }

    char separator() {
        return separator;
    }

    /**
     * The row that starts with the line, or null if a quote in it is not closed properly. The lines after it are then put
     * back, the last first. Between tabs, such a quote is just text.
     */
    @Nullable
    List<String> read(Line first, Supplier<@Nullable Line> more, Consumer<Line> putBack) {
        if (first.text().indexOf('"') < 0) {
            return split(first.text());
        }
        ArrayDeque<Line> taken = new ArrayDeque<>();
        try {
            StringBuilder text = new StringBuilder(first.text());
            List<String> cells = parseIfWhole(separator == '\t' ? strict : lenient, text);
            while (cells == null && taken.size() < MOST_LINES && text.length() < Lines.LONGEST) {
                Line next = more.get();
                if (next == null) {
                    break;
                }
                taken.push(next);
                text.append('\n').append(next.text());
                cells = next.text().indexOf('"') < 0 ? null : parseIfWhole(strict, text);
            }
            if (cells != null) {
                return cells;
            }
        } catch (CsvParseException _) {
            // Text follows the closing quote, so a stray quote has swallowed rows up to the next one.
        }
        taken.forEach(putBack);
        return separator == '\t' ? split(first.text()) : null;
    }

    /** For a line that has to stand alone. */
    List<String> readAlone(Line line) {
        return Objects.requireNonNullElseGet(read(line, () -> null, _ -> {}), () -> split(line.text()));
    }

    /** Pays no heed to quotes. A row of too many cells gives one too many. */
    List<String> split(String line) {
        return List.of(splitter.split(line, MOST + 1));
    }

    /** The parser takes an open quote at the end of its input, so it is given one more row for that to swallow. */
    private static @Nullable List<String> parseIfWhole(CsvReader.CsvReaderBuilder csv, StringBuilder text) {
        CsvRecordHandler anyWidth = CsvRecordHandler.of(limits -> limits.maxFields(Integer.MAX_VALUE));
        try (Stream<CsvRecord> rows = csv.build(anyWidth, text + "\n.").stream()) {
            List<CsvRecord> all = rows.toList();
            return all.size() > 1
                    ? all.getFirst().getFields().stream().limit(MOST + 1).toList()
                    : null;
        }
    }

    private static CsvReader.CsvReaderBuilder dialect(char separator) {
        return CsvReader.builder()
                .fieldSeparator(separator)
                .allowExtraFields(true)
                .allowMissingFields(true);
    }
}
