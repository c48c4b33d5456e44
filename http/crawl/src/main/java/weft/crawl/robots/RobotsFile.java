package weft.crawl.robots;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import weft.crawl.read.Link;
import weft.crawl.read.LinkList;
import weft.http.url.PercentEncoding;
import weft.http.url.Url;

/** What a robots.txt says to us, by RFC 9309. */
public final class RobotsFile {
    /** The rest of a longer file is not read. */
    public static final int LARGEST = 512 << 10;

    /** Before the key may be what is left of a byte order mark. Common misspellings count, and the colon may be missing. */
    private static final Pattern RECORD = Pattern.compile("(?is)[\\s?\\x00\\x80-\\xFF]*+(?:(?<agent>user[ _-]?agent)"
            + "|(?<allow>allow)|(?<disallow>diss?all?[oa]w|diasllow)|(?<delay>crawl[ _-]?delay)|(?<sitemap>site-?map(?=\\s*+:)))"
            + "(?:\\s*+:|\\s)(?<value>[^#]*+)");

    private static final Pattern SECONDS = Pattern.compile("\\d++(\\.\\d*+)?|\\.\\d++");
    private static final Pattern ANY_ROBOT = Pattern.compile("\\*(\\s|$)");

    /** In bytes of heap. */
    private static final int LINK_WEIGHT = 250;

    /** All the groups for us, or all those for any robot. */
    private static final class Groups {
        final List<PathRules.Rule> rules = new ArrayList<>();
        double delaySeconds;
        boolean exist;
        boolean inOne;

        void take(Matcher record, String value) {
            if (!inOne) {
                return;
            }
            if (record.group("delay") == null) {
                rules.add(new PathRules.Rule(value, record.group("allow") != null));
                return;
            }
            Matcher seconds = SECONDS.matcher(value);
            if (seconds.lookingAt()) {
                delaySeconds = Math.max(delaySeconds, Double.parseDouble(seconds.group()));
            }
        }

        void enterIf(boolean named) {
            inOne |= named;
            exist |= named;
        }
    }

    private final PathRules rules;
    private final List<Link> sitemaps;
    private final Duration crawlDelay;

    /** The names are ours, in lower case. */
    public RobotsFile(byte[] body, Url url, Set<String> robotNames) {
        Groups ours = new Groups();
        Groups anyones = new Groups();
        LinkList maps = LinkList.forFeed(url, body.length);
        boolean afterRule = false;
        for (String line : wholeLines(body).lines().toList()) {
            Matcher record = RECORD.matcher(line);
            if (!record.lookingAt()) {
                continue;
            }
            String value = PercentEncoding.escapeHighBytes(record.group("value").trim());
            if (record.group("sitemap") != null) {
                if (!value.isEmpty()) {
                    maps.addOnce(url, value, Link.Kind.LIST, false);
                }
            } else if (record.group("agent") != null) {
                ours.inOne &= !afterRule;
                anyones.inOne &= !afterRule;
                afterRule = false;
                ours.enterIf(robotNames.contains(nameIn(value)));
                anyones.enterIf(ANY_ROBOT.matcher(value).lookingAt());
            } else {
                afterRule |= record.group("delay") == null; // Only a rule ends a group's list of names.
                ours.take(record, value);
                anyones.take(record, value);
            }
        }
        Groups chosen = ours.exist ? ours : anyones;
        rules = new PathRules(chosen.rules);
        sitemaps = List.copyOf(maps.kept());
        crawlDelay = Duration.ofMillis(Math.round(chosen.delaySeconds * 1000));
    }

    public boolean allows(Url url) {
        String target = url.query() == null ? url.path() : url.path() + "?" + url.query();
        return target.equals("/robots.txt") || rules.allow(target);
    }

    public List<Link> sitemaps() {
        return sitemaps;
    }

    public Duration crawlDelay() {
        return crawlDelay;
    }

    /** About how many bytes of heap this keeps. */
    public long weight() {
        return rules.weight()
                + sitemaps.stream()
                        .mapToLong(link -> LINK_WEIGHT + link.url().toString().length())
                        .sum();
    }

    private static String nameIn(String agent) {
        Matcher name = RobotNames.NAME.matcher(agent);
        return name.lookingAt() ? name.group().toLowerCase(Locale.ROOT) : "";
    }

    /** With one character to a byte, so that a path keeps its bytes whatever the file's encoding. */
    private static String wholeLines(byte[] body) {
        String text = new String(body, ISO_8859_1);
        if (text.startsWith("\u00FF\u00FE") || text.startsWith("\u00FE\u00FF")) {
            text = new String(new String(body, UTF_16).getBytes(UTF_8), ISO_8859_1);
        }
        return body.length < LARGEST
                ? text
                : text.substring(0, Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1);
    }
}
