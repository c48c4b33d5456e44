package weft.cli;

import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.cli.Lines.Line;

/** Finds a list's layout from its first lines. docs/lists.md gives the rules. */
final class Sniffer {
    private static final int SAMPLE = 200;
    private static final String SEPARATORS = "\t;,|";
    private static final Pattern EXCEL_HINT = Pattern.compile("(?i)\"?sep=([\t;,|])\"?");
    private static final Pattern CELL_BREAK = Pattern.compile("[\t;,|\"]");

    private Sniffer() {}

    static Layout sniff(Lines lines, boolean plain, @Nullable String urlColumn) throws InterruptedException {
        List<Line> sample = lines.sample(SAMPLE, some -> some.stream().anyMatch(Sniffer::holdsUrl));
        sample = sample.subList(
                0,
                Math.min(
                        sample.size(),
                        SAMPLE
                                + (int) sample.stream()
                                        .takeWhile(line -> !holdsUrl(line))
                                        .count()));
        if (plain || sample.isEmpty()) {
            return plainList(sample);
        }
        Matcher hint = EXCEL_HINT.matcher(sample.getFirst().text());
        if (hint.matches()) {
            Layout table = new TableGuess(hint.group(1).charAt(0), sample.subList(1, sample.size()))
                    .layout(urlColumn, lines.name());
            return new Layout(
                    table.cells(),
                    table.urlColumn(),
                    table.names(),
                    Math.max(2, table.firstDataLine()),
                    table.hashIsData());
        }
        TableGuess best = bestGuess(sample, urlColumn);
        boolean table = urlColumn != null
                || switch (best.evidence()) {
                    case NONE -> false;
                    case REGULAR -> plainList(sample).firstDataLine() == 1 && isRegularListATable(best, lines.name());
                    case CONTENT, POSITION, HEADER -> true;
                };
        return table ? best.layout(urlColumn, lines.name()) : plainList(sample);
    }

    private static TableGuess bestGuess(List<Line> sample, @Nullable String urlColumn) {
        Comparator<TableGuess> byName =
                Comparator.comparing(guess -> urlColumn != null && guess.hasColumnNamed(urlColumn));
        return SEPARATORS
                .chars()
                .mapToObj(separator -> new TableGuess((char) separator, sample))
                .max(byName.thenComparing(TableGuess::evidence)
                        .thenComparingLong(guess -> urlColumn == null ? 0 : guess.splitRows()))
                .orElseThrow();
    }

    private static boolean isRegularListATable(TableGuess guess, String name) {
        if (name.matches("(?is).*\\.[ct]sv")) {
            return true;
        }
        if (name.matches("(?is).*\\.(txt|list|lst|urls)") || guess.urlRowCount() < 3 || guess.separatorsSuitUrls()) {
            return false;
        }
        throw Failure.badInput(
                "every row of " + name + " has '" + guess.separator()
                        + "' in or after its URL. Pass --plain if it is part of the URL, or --url-column 1 if it starts another column");
    }

    /** Only a line that says so is a header here, since any other may be a row whose URL is missing. */
    private static Layout plainList(List<Line> sample) {
        List<Line> top = sample.stream().takeWhile(line -> !holdsUrl(line)).toList();
        long header = top.stream()
                .filter(line -> !Layout.isComment(line.text()) && Labels.namesUrls(line.text()))
                .mapToLong(Line::number)
                .max()
                .orElse(0);
        return new Layout(null, 0, List.of(), header + 1, false);
    }

    private static boolean holdsUrl(Line line) {
        return !Layout.isComment(line.text())
                && CELL_BREAK.splitAsStream(line.text()).anyMatch(cell -> Layout.urlScore(cell) > 0);
    }
}
