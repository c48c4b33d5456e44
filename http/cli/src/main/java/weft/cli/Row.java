package weft.cli;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import weft.http.Weighed;
import weft.http.url.ListedUrl;
import weft.http.url.Url;

/**
 * One thing to fetch.
 *
 * @param number counts data rows from 1
 * @param input as the user wrote it
 * @param columns the row's other cells: a name, its text, the next name, and so on
 */
record Row(long number, String input, List<String> columns) implements Serializable, Weighed {
    /** What to ask the fetcher for. */
    String url() {
        return ListedUrl.complete(input);
    }

    Optional<Url> parsed() {
        return Url.tryParse(url());
    }

    @Override
    public long weight() {
        return Allowance.weigh(input) + Allowance.weigh(columns);
    }

    /** The row as its record has it, without secrets. */
    Row shown() {
        boolean broken = input.indexOf('@') >= 0 && parsed().isEmpty();
        return new Row(
                        number,
                        broken ? Secrets.hideInBrokenUrl(input) : Passwords.hideInUrls(input),
                        columns.isEmpty()
                                ? columns
                                : columns.stream().map(Passwords::hideInUrls).toList())
                .withoutOtherSecrets();
    }

    /** Hides all but the passwords of URLs. The oldest records hide only those, so this makes them comparable. */
    Row withoutOtherSecrets() {
        List<String> shown = new ArrayList<>(columns.size());
        for (int i = 0; i < columns.size(); i += 2) {
            String name = columns.get(i);
            shown.add(Secrets.hideInText(name));
            shown.add(SecretCells.hide(name, columns.get(i + 1)));
        }
        return new Row(number, QueryKeys.hideInUrl(input), shown);
    }
}
