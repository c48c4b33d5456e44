package weft.lists;

import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.http.advice.Explanation;
import weft.lists.Lines.Line;

/** One pass over a {@link UrlList}, which is read only as it is needed. In a tasklet, the reading is offloaded. */
public final class Rows implements Iterable<Row>, AutoCloseable {
    private static final int BATCH = 1024;

    private final Lines lines;
    private final RowSyntax syntax;
    private final @Nullable Template urls;
    private final Map<Integer, String> roundedCells;
    private final ArrayDeque<Row> ahead = new ArrayDeque<>();
    private volatile long count;
    private volatile boolean ended;
    private volatile @Nullable ListException failure;

    /** For {@code roundedCells}, see {@link SheetTable#roundedCells}. */
    Rows(
            List<String> arguments,
            Lines lines,
            RowSyntax syntax,
            @Nullable Template urls,
            Map<Integer, String> roundedCells) {
        this.roundedCells = roundedCells;
        this.lines = lines;
        this.syntax = syntax;
        this.urls = urls;
        arguments.forEach(argument -> add(argument, List.of(), Map.of()));
        if (urls != null) {
            urls.names().forEach(this::requireColumn);
        }
    }

    /** It goes on where the last one stopped. After the last good row of a broken list, it throws {@link ListException}. */
    @Override
    public Iterator<Row> iterator() {
        return new RowIterator(true);
    }

    /** Like {@link #iterator}, but it just ends at a {@link #failure}. */
    public Iterator<Row> untilFailure() {
        return new RowIterator(false);
    }

    /** Known once the list has been read to its end. Thread-safe. */
    public OptionalLong total() {
        return ended ? OptionalLong.of(count) : OptionalLong.empty();
    }

    /** Why the list ended early, if it did. The rows before that point are good. */
    public Optional<ListException> failure() {
        return Optional.ofNullable(failure);
    }

    public boolean hasHeader() {
        return syntax.hasHeader();
    }

    /** What was not taken for rows, apart from blank lines. */
    public List<Explanation> notes() {
        return syntax.notes();
    }

    /** The header's names, without that of the URLs. */
    public List<String> otherColumns() {
        return syntax.columnNames().stream()
                .filter(name -> !name.equals(syntax.urlColumnName().orElse(null)))
                .toList();
    }

    /**
     * Throws a {@link ListException} unless the list has a column of that name, in any letter case, or that number from 1; and
     * if it is a workbook's column whose numbers have lost digits.
     */
    public void requireColumn(String nameOrNumber) {
        List<String> names = syntax.columnNames();
        if (!names.contains(columnCalled(nameOrNumber))
                && !(names.isEmpty() && nameOrNumber.matches("[1-9]\\d{0,4}"))) {
            throw new ListException(lines.name() + " has no column '" + nameOrNumber + "'. "
                    + (names.isEmpty()
                            ? "It has no header, so give the column's number"
                            : "Its columns are " + String.join(", ", names))
                    + ". " + Template.ADVICE);
        }
        String rounded = roundedCells.get(
                names.isEmpty() ? Integer.parseInt(nameOrNumber) - 1 : names.indexOf(columnCalled(nameOrNumber)));
        if (rounded != null) {
            throw new ListException("the number in cell " + rounded + " of " + lines.name()
                    + " seems to have lost its last digits, since a spreadsheet keeps only 15."
                    + " Format the column as text, and enter its numbers again");
        }
    }

    public boolean isUrlColumn(String nameOrNumber) {
        return columnCalled(nameOrNumber).equals(syntax.urlColumnName().orElse(null));
    }

    public Optional<Template> urlTemplate() {
        return Optional.ofNullable(urls);
    }

    /** A row's cell as it was written, if the list is JSON Lines. */
    public Optional<String> json(Row row, String nameOrNumber) {
        return Optional.ofNullable(row.json().get(columnCalled(nameOrNumber)));
    }

    /** A row's cell in such a column, which may be that of the URLs. It is empty if the row is short. */
    public String cell(Row row, String nameOrNumber) {
        String name = columnCalled(nameOrNumber);
        return name.equals(syntax.urlColumnName().orElse(null))
                ? row.input()
                : row.columns().getOrDefault(name, "");
    }

    /** Why the row's URL, which a template has made, must not be fetched. */
    public Optional<String> faultOf(Row row) {
        return urls == null ? Optional.empty() : urls.faultInPath(name -> cell(row, name));
    }

    @Override
    public void close() {
        lines.close();
    }

    private String columnCalled(String nameOrNumber) {
        List<String> names = syntax.columnNames();
        if (names.contains(nameOrNumber)) {
            return nameOrNumber;
        }
        boolean isNumber = nameOrNumber.matches("[1-9]\\d{0,4}") && Integer.parseInt(nameOrNumber) <= names.size();
        return isNumber
                ? names.get(Integer.parseInt(nameOrNumber) - 1)
                : names.stream()
                        .filter(nameOrNumber.strip()::equalsIgnoreCase)
                        .findFirst()
                        .orElse(nameOrNumber);
    }

    /** Blocks for one row, and adds those that are at hand. */
    private void readSome() {
        try {
            while (!ended && (ahead.isEmpty() || (ahead.size() < BATCH && lines.isReady()))) {
                Line line = lines.next();
                ended = line == null;
                RowSyntax.Entry entry = line == null ? null : syntax.read(line, lines);
                if (entry != null) {
                    add(inputOf(entry), entry.namesAndCells(), entry.json());
                }
            }
        } catch (ListException e) {
            failure = e;
            ended = true;
        }
    }

    private String inputOf(RowSyntax.Entry entry) {
        return urls == null
                ? entry.input()
                : urls.fillUrl(name -> cell(new Row(0, entry.input(), entry.namesAndCells()), name));
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // One thread writes at a time.
    private void add(String input, List<String> columns, Map<String, String> json) {
        ahead.add(new Row(++count, input, columns, json));
    }

    private final class RowIterator implements Iterator<Row> {
        private final boolean throwsFailure;

        RowIterator(boolean throwsFailure) {
            this.throwsFailure = throwsFailure;
        }

        @Override
        public boolean hasNext() {
            if (ahead.isEmpty() && !ended) {
                Weft.offload(Rows.this::readSome);
            }
            ListException broken = failure;
            if (ahead.isEmpty() && throwsFailure && broken != null) {
                throw broken;
            }
            return !ahead.isEmpty();
        }

        @Override
        public Row next() {
            return hasNext() ? ahead.remove() : ahead.element();
        }
    }
}
