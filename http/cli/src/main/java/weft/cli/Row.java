package weft.cli;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import weft.http.url.ListedUrl;
import weft.http.url.Url;

/**
 * One thing to fetch.
 *
 * @param number counts data rows from 1
 * @param input as the user wrote it
 * @param columns the row's other cells: a name, its text, the next name, and so on
 */
record Row(long number, String input, List<String> columns) implements Serializable {
    /** What to ask the fetcher for. */
    String url() {
        return ListedUrl.complete(input);
    }

    Optional<Url> parsed() {
        return Url.tryParse(url());
    }

    /** The row as its record has it, without passwords. */
    Row shown() {
        boolean broken = input.indexOf('@') >= 0 && parsed().isEmpty();
        return new Row(
                number,
                broken ? Secrets.hideInBrokenUrl(input) : Secrets.hideInUrls(input),
                columns.isEmpty()
                        ? columns
                        : columns.stream().map(Secrets::hideInUrls).toList());
    }
}
