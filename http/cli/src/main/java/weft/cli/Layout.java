package weft.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.http.url.ListedUrl;

/**
 * How a list is laid out.
 *
 * @param cells null for a plain list, where a line is one URL
 * @param names from the header, if there is one
 * @param firstDataLine the lines above it are titles and the header
 * @param hashIsData whether the rows themselves start with #, so that it marks no comment
 */
record Layout(@Nullable Cells cells, int urlColumn, List<String> names, long firstDataLine, boolean hashIsData) {
    private static final Pattern BLANK = Pattern.compile("[,;|\"\\h]*+");

    static boolean isBlank(String line) {
        return BLANK.matcher(ListedUrl.trim(line)).matches();
    }

    static boolean isComment(String line) {
        return ListedUrl.trim(line).startsWith("#");
    }

    /** How surely a cell is a URL: 3 with a scheme, 1 without, which a file's name can look like too, and 0 if it is none. */
    static int urlScore(String cell) {
        String text = ListedUrl.trim(cell);
        if (text.regionMatches(true, 0, "http://", 0, 7) || text.regionMatches(true, 0, "https://", 0, 8)) {
            return 3;
        }
        return ListedUrl.lacksOnlyScheme(text) ? 1 : 0;
    }

    /** The cells beside the URL, as {@link Row#columns} has them. */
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
