package weft.lists;

import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import weft.lists.Lines.Line;

/** The layout of a list whose URLs come from a template. The names that the template uses show where the header is. */
final class TemplateTable {
    private static final int SAMPLE = 200;

    private TemplateTable() {}

    /** With {@code separators} that are all to be tried, in the order of preference. */
    static Layout layoutOf(Lines lines, List<String> names, OptionalInt headerLine, String separators)
            throws InterruptedException {
        List<Line> sample = lines.sample(SAMPLE, some -> !some.isEmpty()).stream()
                .filter(line -> !Layout.isBlank(line, null))
                .toList();
        List<String> wanted =
                names.stream().filter(name -> !name.matches("\\d+")).toList();
        if (sample.isEmpty() || headerLine.orElse(wanted.isEmpty() ? 0 : 1) == 0) {
            return new Layout(
                    sample.isEmpty() ? new Cells('\t') : widest(sample.getFirst(), separators),
                    Layout.NO_COLUMN,
                    List.of(),
                    1);
        }
        for (Line line : sample) {
            Cells cells = widest(line, separators);
            List<String> header = Labels.distinct(cells.readAlone(line));
            boolean hasAll = wanted.stream().allMatch(name -> header.stream().anyMatch(name::equalsIgnoreCase));
            if (headerLine.isPresent() ? line.number() == headerLine.getAsInt() : hasAll) {
                return new Layout(cells, Layout.NO_COLUMN, header, line.number() + 1);
            }
        }
        Line first = sample.getFirst();
        throw lines.failure()
                .orElseGet(() -> new ListException("no line of " + lines.name() + " is a header with the columns "
                        + String.join(", ", wanted) + ". Its first has "
                        + String.join(", ", widest(first, separators).readAlone(first)) + ". " + Template.ADVICE));
    }

    private static Cells widest(Line line, String separators) {
        return separators
                .chars()
                .mapToObj(separator -> new Cells((char) separator))
                .max(Comparator.comparingInt(cells -> cells.readAlone(line).size()))
                .orElseThrow();
    }
}
