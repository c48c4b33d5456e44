package weft.lists;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weft.http.advice.Explanation;
import weft.lists.Lines.Line;

/** Makes the rows of one kind of list. */
interface RowSyntax {
    /** A row without its number. */
    record Entry(String input, List<String> namesAndCells, Map<String, String> json) {
        Entry(String input, List<String> namesAndCells) {
            this(input, namesAndCells, Map.of());
        }
    }

    /** Returns null if the line starts no row. It may take further lines. */
    @Nullable
    Entry read(Line line, Lines lines);

    /** Those of the header, the URL's included; or none. */
    List<String> columnNames();

    /** The name of the column that has the URLs, if it has one. */
    Optional<String> urlColumnName();

    /** What was not taken for rows, apart from blank lines. */
    default List<Explanation> notes() {
        return List.of();
    }

    default boolean hasHeader() {
        return false;
    }
}
