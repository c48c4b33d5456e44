package weft.crawl.robots;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weft.crawl.read.Link;
import weft.http.url.Url;

class RobotsFileTest {
    private static final String SITE = "http://site.test";

    private static RobotsFile parse(byte[] body) {
        return new RobotsFile(body, Url.tryParse(SITE).orElseThrow(), Set.of("weft", "mj12bot"));
    }

    private static RobotsFile parse(String text) {
        return parse(text.getBytes(UTF_8));
    }

    private static Url at(String target) {
        return Url.tryParse(SITE + target).orElseThrow();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Disallow: /tag/*/$                    | /tag/a/b/          | false
            Disallow: /tag/*/$                    | /tag/              | true
            Disallow: /*.php$                     | /a.php?b           | true
            Disallow: /a ; Allow: /a              | /a                 | true
            Allow: /a ; Disallow: /a*b            | /ab                | false
            Disallow: /index.html                 | /                  | true
            Disallow: /A                          | /a                 | true
            Disallow:                             | /a                 | true
            Disallow: /                           | /robots.txt        | true
            Disallow: /é                          | /%c3%a9            | false
            Disallow: /%62%7e                     | /b~                | false
            Disallow: /a%2Fb                      | /a/b               | true
            Disallow: /a%2A%24                    | /a*$               | false
            Disallow: /a%2A                       | /ab                | true
            Disallow: /a$b                        | /a$b               | false
            Disallow: /a b                        | /a%20b             | false
            Disallow: /?q='                       | /?q='              | false
            Disallow: /?to=https://a              | /?to=https%3A%2F%2Fa | false
            Disallow: /*/feed                     | /?to=%2Ffeed       | true
            Disallow: /*?                         | /a?                | false
            disalow /a # why                      | /a                 | false
            """)
    void longestMatchDecides(String rules, String target, boolean allowed) {
        assertThat(parse("User-agent: *\n" + rules.replace(';', '\r')).allows(at(target)))
                .isEqualTo(allowed);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "User-agent: *;Allow: /;User-agent: WEFT/1.0;Disallow: /a",
                "User-agent: weft;;Sitemap: /s;Crawl-delay: 1;User-agent: other;Disallow: /a",
                "User-agent: weft;Disallow: /c;User-agent: other;Disallow: /b;User-agent: MJ12bot;Disallow: /a",
                "Disallow: /b;User-agent: weft2;User-agent: we;User-agent: MJ;Disallow: /b;User-agent: *;Disallow: /a",
                "\u00EF\u00BB\u00BFUser-agent: *;Disallow: /a",
                "\u00EF\u00BBUser-agent: *;Disallow: /a",
                "\u00C3\u00AF\u00C2\u00BB\u00C2\u00BFUser-agent: *;Disallow: /a"
            })
    void ourGroupsAreMergedAndOthersIgnored(String lines) {
        RobotsFile file = parse(lines.replace(";", "\r\n").getBytes(ISO_8859_1));
        assertThat(file.allows(at("/a"))).isFalse();
        assertThat(file.allows(at("/b"))).isTrue();
    }

    @Test
    void emptyGroupForUsAllowsAll() {
        assertThat(parse("User-agent: *\nDisallow: /\nUser-agent: weft").allows(at("/a")))
                .isTrue();
    }

    @Test
    void delayHoldsForTheNamesAboveIt() {
        RobotsFile file = parse(
                "User-agent: slow\nCrawl-delay: 900\nUser-agent: *\nCrawl-delay: 1.5\nSitemap: /map".getBytes(UTF_16));
        assertThat(file.crawlDelay()).isEqualTo(Duration.ofMillis(1500));
        assertThat(file.sitemaps()).containsExactly(Link.to(at("/map"), Link.Kind.LIST));
    }

    @Test
    void lineThatTheLimitCutsIsDropped() {
        String start = "User-agent: *\nDisallow: /a\n#";
        String cut = "\nDisallow: /";
        RobotsFile file = parse(start + "#".repeat(RobotsFile.LARGEST - start.length() - cut.length()) + cut);
        assertThat(file.allows(at("/a"))).isFalse();
        assertThat(file.allows(at("/b"))).isTrue();
        assertThat(file.weight()).isLessThan(1000);
    }

    @Test
    void matchingAgreesWithRegularExpressions() {
        Random random = new Random(1);
        for (int i = 0; i < 10_000; i++) {
            String path = "/" + word(random, "aab/", i % 10 == 0 ? 150 : 8);
            StringBuilder file = new StringBuilder("User-agent: *\n");
            int longestAllow = 0;
            int longestDisallow = 0;
            for (int rules = 0; rules < 4; rules++) {
                String body = "/" + word(random, "aab/*", 7);
                boolean anchored = random.nextInt(3) == 0;
                boolean allows = random.nextBoolean();
                String pattern = body + (anchored ? "$" : "");
                file.append(allows ? "Allow: " : "Disallow: ").append(pattern).append('\n');
                if (Pattern.matches(body.replaceAll("\\*+", ".*") + (anchored ? "" : ".*"), path)) {
                    longestAllow = Math.max(longestAllow, allows ? pattern.length() : 0);
                    longestDisallow = Math.max(longestDisallow, allows ? 0 : pattern.length());
                }
            }
            assertThat(parse(file.toString()).allows(at(path)))
                    .as("%s in %s", path, file)
                    .isEqualTo(longestAllow >= longestDisallow);
        }
    }

    @Test
    void pieceIsFoundAtEveryOffsetOfALongPath() {
        RobotsFile file = parse("User-agent: *\nDisallow: /*" + "a".repeat(70) + "b");
        for (int length = 0; length < 300; length++) {
            assertThat(file.allows(at("/" + "a".repeat(length) + "b"))).isEqualTo(length < 70);
        }
    }

    private static String word(Random random, String letters, int longest) {
        return random.ints(random.nextInt(longest + 1), 0, letters.length())
                .mapToObj(n -> letters.substring(n, n + 1))
                .collect(Collectors.joining());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ExampleBot/1.0 (+https://example.com/bot; me@robot.example)                          | examplebot
            Acme research project                                                                | acme
            Mozilla/5.0 (compatible; MJ12bot/v1.4.8; http://mj12bot.com/)                        | mj12bot
            Mozilla/5.0 (compatible; Acme; +https://example.com/bot)                             | acme
            Mozilla/5.0 (compatible; archive.org_bot +http://archive.org/details/x)              | archive.org_bot
            Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; Acme/2) Chrome/120.0  | acme
            Mozilla/5.0 (Linux; Android 6; Nexus 5X Build/M) Mobile Safari/537.36 (ExampleBot)   | examplebot
            Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0 Acme          | acme
            Mozilla/5.0 (Windows NT 10.0; Win64; x64) Chrome/120.0 Safari/537.36 Edg/120.0       | weft
            Mozilla/4.0 (compatible; MSIE 8.0; Windows NT 6.1; Trident/4.0)                      | weft
            """)
    void robotIsNamedAnywhereInTheUserAgent(String userAgent, String name) {
        assertThat(RobotNames.in(userAgent)).containsOnly("weft", name);
    }
}
