package weft.lists;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import weft.http.advice.Explanation;
import weft.http.advice.Setting;
import weft.http.url.ListedUrl;
import weft.lists.Lines.Line;

/** Makes rows of a plain list or a table. */
final class TextRows implements RowSyntax {
    private static final Cells ONE_CELL = new Cells('\t');

    private final Layout layout;
    private final AtomicLong comments = new AtomicLong();

    TextRows(Layout layout) {
        this.layout = layout;
    }

    @Override
    public @Nullable Entry read(Line line, Lines lines) {
        Cells cells = layout.cells();
        if (line.number() < layout.firstDataLine() || Layout.isBlank(line, cells)) {
            return null;
        }
        // Without a URL to go by, only a space after the sign tells a comment from a cell such as #1002.
        if (layout.urlColumn() == Layout.NO_COLUMN ? line.text().startsWith("# ") : Layout.isComment(line, cells)) {
            comments.incrementAndGet();
            return null;
        }
        if (cells == null) {
            return new Entry(unquoted(line), List.of());
        }
        List<String> row = cells.read(line, lines::next, lines::putBack);
        if (row == null) {
            throw new ListException(
                    "line " + line.number() + " of " + lines.name() + " opens a quote that is not closed");
        }
        if (row.size() > Cells.MOST) {
            throw new ListException(
                    "line " + line.number() + " of " + lines.name() + " has more than " + Cells.MOST + " cells");
        }
        return new Entry(hasUrlColumn(row) ? row.get(layout.urlColumn()) : "", layout.columnsOf(row));
    }

    @Override
    public List<String> columnNames() {
        return layout.names();
    }

    @Override
    public Optional<String> urlColumnName() {
        if (layout.urlColumn() == Layout.NO_COLUMN) {
            return Optional.empty();
        }
        return Optional.of(
                hasUrlColumn(layout.names())
                        ? layout.names().get(layout.urlColumn())
                        : String.valueOf(layout.urlColumn() + 1));
    }

    @Override
    public boolean hasHeader() {
        return layout.firstDataLine() > 1;
    }

    @Override
    public List<Explanation> notes() {
        List<Explanation> notes = new ArrayList<>();
        long header = layout.firstDataLine() - 1;
        if (header > 0) {
            notes.add(Explanation.of(
                    "Line " + header + " was taken for the header"
                            + (header > 1 ? ", and what is above it for a title. " : ". "),
                    Setting.of("headerLine"),
                    " changes that."));
        }
        if (comments.get() > 0) {
            notes.add(
                    Explanation.of(comments + (comments.get() == 1 ? " comment was" : " comments were") + " skipped."));
        }
        return notes;
    }

    private boolean hasUrlColumn(List<String> row) {
        return layout.urlColumn() >= 0 && layout.urlColumn() < row.size();
    }

    /** A spreadsheet of one column quotes the URLs that hold commas. */
    private static String unquoted(Line line) {
        String text = ListedUrl.trim(line.text());
        List<String> cell = text.startsWith("\"") ? ONE_CELL.readAlone(new Line(0, text)) : List.of();
        return cell.size() == 1 ? cell.getFirst() : line.text();
    }
}
