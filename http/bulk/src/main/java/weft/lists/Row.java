package weft.lists;

import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import weft.http.Weighed;
import weft.http.url.ListedUrl;
import weft.http.url.Url;

/**
 * One thing to fetch.
 *
 * @param number counts data rows from 1
 * @param input as the user wrote it
 * @param namesAndCells the row's other cells: a name, its text, the next name, and so on
 * @param json in a list of JSON Lines, each cell as a JSON value, by its name
 */
public record Row(long number, String input, List<String> namesAndCells, Map<String, String> json)
        implements Serializable, Weighed {
    public Row(long number, String input, List<String> namesAndCells) {
        this(number, input, namesAndCells, Map.of());
    }

    /** What to ask the fetcher for. A URL without a scheme means https. */
    public String url() {
        return ListedUrl.complete(input);
    }

    /** The other cells by their columns' names, in order. A column without a name goes by its number, from 1. */
    public Map<String, String> columns() {
        Map<String, String> columns = new LinkedHashMap<>();
        for (int i = 0; i < namesAndCells.size(); i += 2) {
            columns.put(namesAndCells.get(i), namesAndCells.get(i + 1));
        }
        return columns;
    }

    /** Empty if the row has no http or https URL. */
    public Optional<Url> parsed() {
        return Url.tryParse(url());
    }

    @Override
    public long weight() {
        return Weighed.weigh(input) + Weighed.weigh(namesAndCells) * (json.isEmpty() ? 1 : 2);
    }
}
