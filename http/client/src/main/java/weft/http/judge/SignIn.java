package weft.http.judge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Pattern;
import weft.http.url.InvalidUrlException;
import weft.http.url.PercentEncoding;
import weft.http.url.Url;

/** The signs of a sign-in page, in its URL and in its markup. */
public final class SignIn {
    private static final Pattern PATH =
            Pattern.compile("(?i)[/._-](log[_-]?[io]n|sign[_-]?[io]n|sso|authorize)($|[/.])");
    private static final Pattern WAY_BACK =
            Pattern.compile("(?i)(?:^|&)(?:next|continue|goto|service|dest\\w*|(?:return|redirect)\\w*)=([^&]*)");
    private static final Pattern REFRESH_TARGET = Pattern.compile(
            "(?i)<meta\\s[^>]{0,200}?content\\s*+=\\s*+[\"']?\\d++\\s*+;\\s*+url\\s*+=\\s*+[\"']?([^\"'>?#\\s]{1,1000})");
    private static final Pattern PASSWORD_FIELD = Pattern.compile("(?i)\\stype\\s*+=\\s*+[\"']?password");
    private static final Pattern TITLE =
            Pattern.compile("(?i)<title[^>]{0,200}>[^<]{0,200}?\\b(log|sign)[ -]?[io]n\\b");

    private SignIn() {}

    public static boolean isPath(Url url) {
        return PATH.matcher(url.path()).find();
    }

    /** As {@code /start?next=/the/page} does. */
    public static boolean promisesWayBack(Url reached, Url asked) {
        String query = reached.query();
        return query != null
                && !reached.path().equals(asked.path())
                && WAY_BACK.matcher(query)
                        .results()
                        .map(value -> new String(PercentEncoding.decode(value.group(1)), UTF_8))
                        .anyMatch(reference -> leadsTo(reference, asked));
    }

    static boolean hasPasswordField(String html) {
        return PASSWORD_FIELD.matcher(html).find();
    }

    static boolean hasTitle(String html) {
        return TITLE.matcher(html).find();
    }

    static boolean isRefreshTarget(String html) {
        return REFRESH_TARGET
                .matcher(html)
                .results()
                .anyMatch(target -> PATH.matcher("/" + target.group(1)).find());
    }

    private static boolean leadsTo(String reference, Url asked) {
        try {
            return !reference.isEmpty() && asked.resolve(reference).path().equals(asked.path());
        } catch (InvalidUrlException _) {
            return false;
        }
    }
}
