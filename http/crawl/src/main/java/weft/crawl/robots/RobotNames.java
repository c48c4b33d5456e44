package weft.crawl.robots;

import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names by which robots.txt, meta tags and X-Robots-Tag can address us. */
public final class RobotNames {
    /** RFC 9309 has no digits or dots in a name, but MJ12bot and archive.org_bot do. */
    static final Pattern NAME = Pattern.compile("[\\w-]++(?:\\.[\\w-]++)*+");

    private static final Pattern CONTACT = Pattern.compile("(?<![^\\s;(,])[^\\s;(),]*?(://|@|www\\.)[^\\s;()]*+");
    private static final Pattern WORD = Pattern.compile("(compatible;\\s*+)?(" + NAME + ")(/[^\\s;(),]*+)?|[()]");
    private static final Pattern ROBOT_LIKE = Pattern.compile(".+(bot|crawler|spider).*");

    /** What browsers say of themselves. Rules for these are not for us, and would hide the rules for all robots. */
    private static final Pattern BROWSER_WORD = Pattern.compile("mozilla|applewebkit|khtml|like|gecko|version|mobile|"
            + "safari|(headless)?chrome|chromium|crios|firefox|fxios|edg(e|a|ios)?|opera|opr|presto|msie|trident|"
            + "konqueror|samsungbrowser|yabrowser|vivaldi|ubuntu|build|cubot.*|compatible|[\\d._-]+");

    private RobotNames() {}

    /** In lower case. "weft" is always among them. */
    public static Set<String> in(String userAgent) {
        Set<String> names = new HashSet<>(Set.of("weft"));
        String text =
                CONTACT.matcher(userAgent.strip().toLowerCase(Locale.ROOT)).replaceAll("");
        int comments = 0;
        for (Matcher word = WORD.matcher(text); word.find(); ) {
            String name = word.group(2);
            if (name == null) {
                comments += word.group().equals("(") ? 1 : -1;
                continue;
            }
            boolean isProduct = word.start() == 0 || word.group(1) != null || word.group(3) != null;
            boolean followsBrowser = comments == 0 && text.startsWith("mozilla/");
            if ((isProduct || followsBrowser || ROBOT_LIKE.matcher(name).matches())
                    && !BROWSER_WORD.matcher(name).matches()) {
                names.add(name);
            }
        }
        return Set.copyOf(names);
    }
}
