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
    private static final Pattern NAME_OF_ITS_OWN = Pattern.compile("(?i)/(log|sign)[_-]?[io]n(/|\\.\\w+)?$");
    private static final Pattern WAY_BACK = Pattern.compile(
            "(?i)(?:^|&)(?:next|continue|goto|service|dest\\w*|(?:return|redirect)(?!\\w*from)\\w*)=([^&]*)");
    private static final Pattern TO_PROVIDER = Pattern.compile("(?:^|&)(?:SAMLRequest|client_id)=");
    private static final Pattern SCRIPT_TARGET =
            Pattern.compile("location(?:\\.href\\s*+=|\\s*+=|\\.replace\\()\\s*+[\"']([^\"'?#\\s]{1,1000})");

    /** A longer page only leaves for the sign-in page under some condition. */
    private static final int LONGEST_STUB = 2048;

    /** A long delay is a session's timer. */
    private static final Pattern REFRESH_TARGET = Pattern.compile(
            "(?i)<meta\\s[^>]{0,200}?content\\s*+=\\s*+[\"']?\\d\\s*+;\\s*+url\\s*+=\\s*+[\"']?([^\"'>?#\\s]{1,1000})");

    private static final Pattern PASSWORD_FIELD = Pattern.compile("(?i)\\stype\\s*+=\\s*+[\"']?password");
    private static final Pattern TITLE =
            Pattern.compile("(?i)<title[^>]{0,200}>[^<]{0,200}?\\b(log|sign)[ -]?[io]n\\b");

    private static final Pattern TITLE_THAT_BIDS = Pattern.compile(
            "(?i)<title[^>]{0,200}>(?:[^<]{0,200}?[-|:]\\s)?\\s*+(log|sign)[ -]?in(\\s*+(<|[-|:]\\s)|\\sto\\s)");
    private static final Pattern FORM = Pattern.compile("(?i)<form[\\s>]");
    private static final Pattern SAML_FIELD = Pattern.compile("\\sname\\s*+=\\s*+[\"']?SAMLRequest");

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

    /** As {@code /docs/single-sign-on} may, and {@code /login} may not. */
    static boolean mayBeArticle(Url url) {
        return url.query() == null && !NAME_OF_ITS_OWN.matcher(url.path()).find();
    }

    /** As the redirects of OAuth and SAML do. */
    static boolean asksProvider(Url reached) {
        return reached.query() != null && TO_PROVIDER.matcher(reached.query()).find();
    }

    /** One that needs no password field: it asks for the name first, or passes the browser on to a provider. */
    static boolean hasForm(String html) {
        return (TITLE_THAT_BIDS.matcher(html).find() && FORM.matcher(html).find())
                || SAML_FIELD.matcher(html).find();
    }

    /** Whether a browser would go straight on to a sign-in page. */
    static boolean isLeftAtOnce(String html) {
        return namesPath(REFRESH_TARGET, html) || (html.length() <= LONGEST_STUB && namesPath(SCRIPT_TARGET, html));
    }

    private static boolean namesPath(Pattern target, String html) {
        return target.matcher(html)
                .results()
                .anyMatch(found -> PATH.matcher("/" + found.group(1)).find());
    }

    private static boolean leadsTo(String reference, Url asked) {
        try {
            return !reference.isEmpty() && asked.resolve(reference).path().equals(asked.path());
        } catch (InvalidUrlException _) {
            return false;
        }
    }
}
