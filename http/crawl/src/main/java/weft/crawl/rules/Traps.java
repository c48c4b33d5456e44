package weft.crawl.rules;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weft.crawl.Skip;
import weft.http.url.Url;

/** The limits on a URL that end an endless chain of them. {@link Skip} states them. */
public final class Traps {
    public static final int LONGEST_URL = 8000;
    private static final int MOST_OF_ONE_SEGMENT = 5;
    private static final int MOST_PARAMETERS = 100;
    private static final int MOST_OF_ONE_NAME = 20;
    private static final int MOST_OF_ONE_PARAMETER = 3;

    private Traps() {}

    static @Nullable Skip in(Url url, String text) {
        if (text.length() > LONGEST_URL) {
            return Skip.LONG_URL;
        }
        if (repeats(parts(url.path(), "/"), MOST_OF_ONE_SEGMENT)) {
            return Skip.REPEATED_SEGMENTS;
        }
        List<String> parameters = url.query() == null ? List.of() : parts(url.query(), "&");
        List<String> names =
                parameters.stream().map(parameter -> parameter.split("=", 2)[0]).toList();
        return parameters.size() > MOST_PARAMETERS
                        || repeats(parameters, MOST_OF_ONE_PARAMETER)
                        || repeats(names, MOST_OF_ONE_NAME)
                ? Skip.REPEATED_PARAMETERS
                : null;
    }

    private static List<String> parts(String text, String separator) {
        return List.of(text.split(separator, -1));
    }

    private static boolean repeats(List<String> parts, int most) {
        Map<String, Integer> counts = new HashMap<>();
        return parts.size() > most && parts.stream().anyMatch(part -> counts.merge(part, 1, Integer::sum) > most);
    }
}
