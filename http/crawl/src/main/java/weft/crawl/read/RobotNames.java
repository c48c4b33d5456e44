package weft.crawl.read;

import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names by which robots.txt, meta tags and X-Robots-Tag can address us. */
public final class RobotNames {
    private static final Pattern PRODUCT = Pattern.compile("[A-Za-z_-]+");

    private RobotNames() {}

    /** In lower case. "weft" is always among them. */
    public static Set<String> in(String userAgent) {
        Set<String> names = new HashSet<>(Set.of("weft"));
        Matcher product = PRODUCT.matcher(userAgent);
        if (product.find()) {
            names.add(product.group().toLowerCase(Locale.ROOT));
        }
        return Set.copyOf(names);
    }
}
