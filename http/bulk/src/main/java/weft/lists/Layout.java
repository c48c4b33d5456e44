package weft.lists;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.http.url.ListedUrl;
import weft.lists.Lines.Line;

/**
 * How a list is laid out.
 *
 * @param cells null for a plain list, where a line is one URL
 * @param names from the header, if there is one
 * @param firstDataLine the lines above it are titles and the header
 */
record Layout(@Nullable Cells cells, int urlColumn, List<String> names, long firstDataLine) {
    /** For a list whose URLs come from a template. */
    static final int NO_COLUMN = -1;

    private static final Pattern BLANK = Pattern.compile("[,;|\"\\h]*+");
    private static final Pattern SHEET_ERROR = Pattern.compile("#(N/A|[A-Z/0]+[!?])");
    /** Dotted words that end as no host's name does. */
    private static final Pattern NO_HOST =
            Pattern.compile("(?i)[^/]*\\.(url|uri|href|csv|tsv|txt|xlsx?|pdf|html?|json|xml|png|jpe?g|gif|webp|svg)");

    /** In a table, a quote without its partner opens a cell that goes on below. */
    static boolean isBlank(Line line, @Nullable Cells cells) {
        return BLANK.matcher(ListedUrl.trim(line.text())).matches()
                && (cells == null
                        || line.text().chars().filter(each -> each == '"').count() % 2 == 0);
    }

    /** A row can start with # too: with a spreadsheet's error, or with a number or a colour before its URL. */
    static boolean isComment(Line line, @Nullable Cells cells) {
        String text = ListedUrl.trim(line.text());
        if (!text.startsWith("#") || SHEET_ERROR.matcher(text).lookingAt()) {
            return false;
        }
        return cells == null
                || !text.matches("(?s)#\\w.*")
                || urlScore(text.substring(1)) > 0
                || cells.readAlone(line).stream().noneMatch(cell -> urlScore(cell) > 0);
    }

    /** How surely a cell is a URL: 3 with a scheme, 1 without, which a file's name can look like too, and 0 if it is none. */
    static int urlScore(String cell) {
        String text = ListedUrl.trim(cell);
        if (text.regionMatches(true, 0, "http://", 0, 7) || text.regionMatches(true, 0, "https://", 0, 8)) {
            return 3;
        }
        return ListedUrl.lacksOnlyScheme(text) && !NO_HOST.matcher(text).matches() ? 1 : 0;
    }

    /** The cells beside the URL, as {@link Row#namesAndCells} has them. */
    List<String> columnsOf(List<String> row) {
        List<String> columns = new ArrayList<>(2 * row.size());
        for (int i = 0; i < row.size(); i++) {
            if (i != urlColumn
                    && (i < names.size() || names.isEmpty() || !row.get(i).isEmpty())) {
                columns.add(i < names.size() ? names.get(i) : String.valueOf(i + 1));
                columns.add(row.get(i));
            }
        }
        return columns;
    }
}
