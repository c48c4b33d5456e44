package weft.crawl.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import crawlercommons.robots.SimpleRobotRules;
import crawlercommons.robots.SimpleRobotRulesParser;
import java.net.MalformedURLException;
import java.net.URL;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import weft.http.url.Url;

/** What a robots.txt says to us, by RFC 9309. */
public final class RobotsFile {
    /** The rest of a longer file is not read. */
    public static final int LARGEST = 512 << 10;

    private final SimpleRobotRules rules = new SimpleRobotRules();
    private final List<Link> sitemaps;
    private final Duration crawlDelay;

    /** The names are ours, in lower case. */
    public RobotsFile(byte[] body, Url url, Set<String> robotNames) {
        SimpleRobotRules parsed = new SimpleRobotRulesParser(Long.MAX_VALUE, 0)
                .parseContent(url.toString(), wholeLines(body), "text/plain", robotNames);
        for (SimpleRobotRules.RobotRule rule : parsed.getRobotRules()) {
            // crawler-commons takes a rule for /index.html to be one for / as well, and the RFC does not.
            rules.addRule(rule.getPrefix() + (rule.getPrefix().matches(".*index\\.html?") ? "*" : ""), rule.isAllow());
        }
        sitemaps = parsed.getSitemaps().stream()
                .flatMap(href -> HtmlReader.resolve(url, href, UTF_8).stream())
                .map(sitemap -> Link.to(sitemap, Link.Kind.LIST))
                .toList();
        crawlDelay = Duration.ofMillis(Math.max(0, parsed.getCrawlDelay()));
    }

    /** With a string, crawler-commons takes whatever URI refuses for "/". Only this constructor makes a URL without one. */
    @SuppressWarnings("deprecation")
    public boolean allows(Url url) {
        try {
            return rules.getRobotRules().isEmpty()
                    || rules.isAllowed(
                            new URL("http", "host", url.path() + (url.query() == null ? "" : "?" + url.query())));
        } catch (MalformedURLException e) {
            throw new AssertionError("The scheme and the host are fixed", e);
        }
    }

    public List<Link> sitemaps() {
        return sitemaps;
    }

    /** About how many bytes of heap this keeps. */
    public long weight() {
        return 200
                + rules.getRobotRules().stream()
                        .mapToLong(rule -> 80 + rule.getPrefix().length())
                        .sum()
                + sitemaps.stream()
                        .mapToLong(link -> 250 + link.url().toString().length())
                        .sum();
    }

    public Duration crawlDelay() {
        return crawlDelay;
    }

    private static byte[] wholeLines(byte[] body) {
        return body.length < LARGEST
                ? body
                : Arrays.copyOf(
                        body, new String(body, ISO_8859_1).replace('\r', '\n').lastIndexOf('\n') + 1);
    }
}
