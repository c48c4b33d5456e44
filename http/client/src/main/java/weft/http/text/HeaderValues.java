package weft.http.text;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The values of a header that lists several. */
public final class HeaderValues {
    private static final Pattern FILE_NAME = Pattern.compile("(?i)filename\\*?\\s*+=\\s*+\"?+([^\";]*+)");

    private HeaderValues() {}

    /** Those that a Content-Disposition suggests, still encoded. */
    public static Stream<String> fileNames(String disposition) {
        return FILE_NAME
                .matcher(disposition)
                .results()
                .map(name -> name.group(1).strip());
    }

    /** At the commas that are not in quotes. */
    public static List<String> split(String header) {
        List<String> values = new ArrayList<>();
        boolean quoted = false;
        int start = 0;
        for (int i = 0; i < header.length(); i++) {
            char next = header.charAt(i);
            if (next == '"') {
                quoted = !quoted;
            } else if (next == '\\' && quoted) {
                i++;
            } else if (next == ',' && !quoted) {
                values.add(header.substring(start, i));
                start = i + 1;
            }
        }
        values.add(header.substring(start));
        return values;
    }
}
