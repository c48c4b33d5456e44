package weft.http.text;

import java.util.ArrayList;
import java.util.List;

/** The values of a header that lists several. */
public final class HeaderValues {
    private HeaderValues() {}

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
