package weft.store.secrets;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import weft.lists.Row;

/** A row as its record has it, without secrets. */
public record ShownRows(QueryKeys keys) {
    private static final Pattern USER_INFO = Pattern.compile("(?<=//)[^/?#]+(?=@)");

    public Row of(Row row) {
        String input = row.input();
        List<String> cells = row.namesAndCells();
        boolean broken = input.indexOf('@') >= 0 && row.parsed().isEmpty();
        return withoutOtherSecrets(new Row(
                row.number(),
                broken ? Hiding.inBrokenUrl(input) : Passwords.hideInUrls(input),
                cells.isEmpty()
                        ? cells
                        : cells.stream().map(Passwords::hideInUrls).toList()));
    }

    /** Hides all but the passwords of URLs. The oldest records hide only those, so this makes them comparable. */
    public Row withoutOtherSecrets(Row row) {
        List<String> cells = row.namesAndCells();
        List<String> shown = new ArrayList<>(cells.size());
        for (int i = 0; i < cells.size(); i += 2) {
            shown.add(Hiding.inText(cells.get(i)));
            shown.add(keys.hideInText(SecretCells.hide(cells.get(i), cells.get(i + 1))));
        }
        return new Row(row.number(), keys.hideInUrl(row.input()), shown);
    }

    /** See {@link HiddenValues}. It is 0 if the row's URL hides nothing. */
    public long digestsOf(Row row) {
        return digestsOf(row, 0);
    }

    /** For a record's row, which may show values that are hidden today. Its {@code recorded} digests stand for the rest. */
    public long digestsOf(Row stored, long recorded) {
        String input = stored.input();
        if (input.indexOf('@') < 0 && input.indexOf('=') < 0 && input.indexOf('%') < 0) {
            return 0;
        }
        List<String> values = new ArrayList<>();
        USER_INFO.matcher(input).results().forEach(userInfo -> values.add(userInfo.group()));
        values.addAll(keys.valuesInUrl(input));
        return HiddenValues.digestsOf(values, recorded);
    }

    /** For a text in which a server may have repeated what it was sent of the row. */
    public static String hideSecretCells(Row row, String text) {
        String shown = text;
        for (Map.Entry<String, String> cell : row.columns().entrySet()) {
            if (cell.getValue().length() >= Echoes.SHORTEST_SOUGHT
                    && SecretCells.hide(cell.getKey(), cell.getValue()).equals(Hiding.HIDDEN)) {
                String inJson = new String(JsonStringEncoder.getInstance().quoteAsString(cell.getValue()));
                shown = Echoes.hide(cell.getValue(), Echoes.hide(inJson, shown));
            }
        }
        return shown;
    }
}
