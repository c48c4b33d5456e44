package weft.lists;

import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.http.advice.Explanation;
import weft.http.advice.Setting;
import weft.lists.Lines.Line;

/**
 * Finds a list's layout from its first lines, as far as the user has not said. docs/lists.md gives the rules.
 *
 * @param headerLine 0 for none
 */
record Sniffer(boolean plain, @Nullable String urlColumn, OptionalInt headerLine) {
    private static final int SAMPLE = 200;
    private static final String SEPARATORS = "\t;,|";
    private static final Pattern EXCEL_HINT = Pattern.compile("(?i)\"?sep=([\t;,|])\"?");
    private static final Pattern CELL_BREAK = Pattern.compile("[\t;,|\"]");

    Layout sniff(Lines lines) throws InterruptedException {
        List<Line> sample = lines.sample(SAMPLE, some -> some.stream().anyMatch(Sniffer::holdsUrl));
        sample = sample.subList(0, Math.min(sample.size(), SAMPLE + top(sample).size()));
        try {
            return layoutOf(sample, lines.name());
        } catch (ListException unclear) {
            throw lines.failure().orElse(unclear); // Garbled text may be why.
        }
    }

    /** For a workbook's sheet, which has been written out with commas. */
    Layout sniffSheet(Lines lines) throws InterruptedException {
        List<Line> sample = lines.sample(SAMPLE, some -> some.stream().anyMatch(Sniffer::holdsUrl));
        return sample.isEmpty()
                ? plainList(sample)
                : new TableGuess(',', sample, headerLine).layout(urlColumn, lines.name());
    }

    private Layout layoutOf(List<Line> sample, String name) {
        if (plain || sample.isEmpty()) {
            return plainList(sample);
        }
        Matcher hint = EXCEL_HINT.matcher(sample.getFirst().text());
        if (hint.matches()) {
            Layout table = new TableGuess(hint.group(1).charAt(0), sample.subList(1, sample.size()), headerLine)
                    .layout(urlColumn, name);
            return new Layout(table.cells(), table.urlColumn(), table.names(), Math.max(2, table.firstDataLine()));
        }
        TableGuess best = bestGuess(sample);
        if (urlColumn == null && headerLine.isEmpty() && best.urlRowCount() == 0 && endsInItsHeader(sample, name)) {
            Line header = sample.stream().filter(Sniffer::isFilled).toList().getLast();
            return new Layout(null, 0, List.of(), header.number() + 1);
        }
        return urlColumn != null || isTable(best, sample, name) ? best.layout(urlColumn, name) : plainList(sample);
    }

    /** Whether the list is a table without rows. */
    private static boolean endsInItsHeader(List<Line> sample, String name) {
        if (sample.size() >= SAMPLE || sample.stream().anyMatch(Sniffer::holdsUrl)) {
            return false;
        }
        List<Line> filled = sample.stream().filter(Sniffer::isFilled).toList();
        List<String> cells = filled.isEmpty()
                ? List.of()
                : List.of(CELL_BREAK.split(filled.getLast().text(), Cells.MOST));
        List<String> labels = cells.stream().filter(cell -> !cell.isBlank()).toList();
        return labels.size() > 1
                && (labels.stream().anyMatch(label -> Labels.urlLabelScore(label) > 0)
                        || (filled.size() == 1
                                && isNamedAsTable(name)
                                && Labels.headerScore(labels, 0, labels.size()) > 0));
    }

    private static boolean isFilled(Line line) {
        return !Layout.isBlank(line, null) && !Layout.isComment(line, null);
    }

    private static boolean isNamedAsTable(String name) {
        return name.matches("(?is).*\\.[ct]sv(\\.gz)?");
    }

    private TableGuess bestGuess(List<Line> sample) {
        Comparator<TableGuess> byName =
                Comparator.comparing(guess -> urlColumn != null && guess.hasColumnNamed(urlColumn));
        return SEPARATORS
                .chars()
                .mapToObj(separator -> new TableGuess((char) separator, sample, headerLine))
                .max(byName.thenComparing(TableGuess::evidence)
                        .thenComparingLong(guess -> urlColumn == null ? 0 : guess.splitRows()))
                .orElseThrow();
    }

    private static boolean isTable(TableGuess guess, List<Line> sample, String name) {
        boolean oneColumn = top(sample).stream().anyMatch(line -> headerScore(line) == 2);
        boolean namedAsTable = isNamedAsTable(name);
        return switch (guess.evidence()) {
            case NONE -> false;
            case RAGGED -> !oneColumn && namedAsTable && !guess.separatorsSuitUrls();
            case REGULAR -> {
                if (!oneColumn && !namedAsTable) {
                    refuseUnlessPlain(guess, name);
                }
                yield !oneColumn && namedAsTable;
            }
            case CONTENT, POSITION, HEADER -> true;
        };
    }

    private static void refuseUnlessPlain(TableGuess guess, String name) {
        if (name.matches("(?is).*\\.(txt|list|lst|urls)(\\.gz)?")
                || guess.urlRowCount() < 3
                || guess.separatorsSuitUrls()) {
            return;
        }
        throw new ListException(Explanation.of(
                "every row of " + name + " has '" + guess.separator() + "' in or after its URL. Use ",
                Setting.of("plain"),
                " if it is part of the URL, or ",
                Setting.of("urlColumn", "1"),
                " if it starts another column"));
    }

    /** Only a line that says so is a header here, since any other may be a row whose URL is missing. */
    private Layout plainList(List<Line> sample) {
        long guessed = top(sample).stream()
                .filter(line -> headerScore(line) > 0)
                .max(Comparator.comparingInt(Sniffer::headerScore))
                .map(Line::number)
                .orElse(0L);
        return new Layout(null, 0, List.of(), 1 + (headerLine.isPresent() ? headerLine.getAsInt() : guessed));
    }

    private static int headerScore(Line line) {
        return Layout.isComment(line, null) ? 0 : Labels.urlLabelScore(line.text());
    }

    private static List<Line> top(List<Line> sample) {
        return sample.stream().takeWhile(line -> !holdsUrl(line)).toList();
    }

    private static boolean holdsUrl(Line line) {
        return !Layout.isComment(line, null)
                && CELL_BREAK.splitAsStream(line.text()).anyMatch(cell -> Layout.urlScore(cell) > 0);
    }
}
