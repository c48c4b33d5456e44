package weft.lists;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.http.url.ListedUrl;
import weft.lists.Lines.Line;

/** One pass over a {@link UrlList}, which is read only as it is needed. In a tasklet, the reading is offloaded. */
public final class Rows implements Iterable<Row>, AutoCloseable {
    private static final int BATCH = 1024;
    private static final Cells ONE_CELL = new Cells('\t');

    private final Lines lines;
    private final Layout layout;
    private final ArrayDeque<Row> ahead = new ArrayDeque<>();
    private volatile long count;
    private volatile long comments;
    private volatile boolean ended;
    private volatile @Nullable ListException failure;

    Rows(List<String> arguments, Lines lines, Layout layout) {
        this.lines = lines;
        this.layout = layout;
        arguments.forEach(argument -> add(argument, List.of()));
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

    /** Known once the list has been read to its end. For any thread. */
    public OptionalLong total() {
        return ended ? OptionalLong.of(count) : OptionalLong.empty();
    }

    /** Why the list ended early, if it did. The rows before that point are good. */
    public Optional<ListException> failure() {
        return Optional.ofNullable(failure);
    }

    public boolean hasHeader() {
        return layout.firstDataLine() > 1;
    }

    /** What was not taken for rows, apart from blank lines. */
    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        long header = layout.firstDataLine() - 1;
        if (header > 0) {
            notes.add("Line " + header + " was taken for the header"
                    + (header > 1 ? ", and what is above it for a title." : ".") + " headerLine() changes that.");
        }
        if (comments > 0) {
            notes.add(comments + (comments == 1 ? " comment was" : " comments were") + " skipped.");
        }
        return notes;
    }

    @Override
    public void close() {
        lines.close();
    }

    /** Blocks for one row, and adds those that are at hand. */
    private void readSome() {
        try {
            while (!ended && (ahead.isEmpty() || (ahead.size() < BATCH && lines.isReady()))) {
                Line line = lines.next();
                ended = line == null;
                if (line != null && line.number() >= layout.firstDataLine()) {
                    take(line);
                }
            }
        } catch (ListException e) {
            failure = e;
            ended = true;
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // One thread writes at a time.
    private void take(Line line) {
        Cells cells = layout.cells();
        if (Layout.isBlank(line, cells)) {
            return;
        }
        if (Layout.isComment(line, cells)) {
            comments++;
        } else if (cells == null) {
            add(unquoted(line), List.of());
        } else {
            List<String> row = cells.read(line, lines::next, lines::putBack);
            if (row == null) {
                throw new ListException(
                        "line " + line.number() + " of " + lines.name() + " opens a quote that is not closed");
            }
            if (row.size() > Cells.MOST) {
                throw new ListException(
                        "line " + line.number() + " of " + lines.name() + " has more than " + Cells.MOST + " cells");
            }
            add(layout.urlColumn() < row.size() ? row.get(layout.urlColumn()) : "", layout.columnsOf(row));
        }
    }

    /** A spreadsheet of one column quotes the URLs that hold commas. */
    private static String unquoted(Line line) {
        String text = ListedUrl.trim(line.text());
        List<String> cell = text.startsWith("\"") ? ONE_CELL.readAlone(new Line(0, text)) : List.of();
        return cell.size() == 1 ? cell.getFirst() : line.text();
    }

    @SuppressWarnings("NonAtomicVolatileUpdate")
    private void add(String input, List<String> columns) {
        ahead.add(new Row(++count, input, columns));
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
