package weft.http.url;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class UrlFuzzTest {
    private static final int ROUNDS = Integer.getInteger("weft.fuzz.rounds", 100_000);
    private static final List<String> STARTS = List.of(
            "http://", "https://", "http://h/", "http://[", "http://[::", "http://1.", "HTTP:", "//", "/", "?", "");
    private static final List<String> PIECES = List.of(
            ("/|\\|.|..|%2e|%2E|%|%25|%00|%41|%2f|%C3%A9|%ff|:|::|@|?|#|[|]|0|1|08|0x|255|443|65536|ffff|1.2.3.4|a|B|-|_|xn--"
                            + "|xn--caf-dma| |\t|\n|\0|\177|'|^|é|ß|İ|。|．|１|／|％|℀|\u00AD|\u200D|\u0301|א|😀|\uD800|\uFFFD")
                    .split("\\|", 0));
    private static final List<Charset> CHARSETS =
            List.of(UTF_8, ISO_8859_1, UTF_16, Charset.forName("Shift_JIS"), Charset.forName("ISO-2022-JP"));

    private final Random random = new Random(1);

    private String someText() {
        return random.ints(random.nextInt(8), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(Collectors.joining("", STARTS.get(random.nextInt(STARTS.size())), ""));
    }

    private static void assertSound(Url url, String text) throws InvalidUrlException {
        String written = url.toString();
        assertThat(written).as(text).matches("https?://[!-~&&[^#]]+");
        assertThat(Url.parse(written)).as(text).isEqualTo(url.withUserInfo(""));
        assertThat(Url.parse(written.replace("://", "://" + url.userInfo() + "@"))
                        .userInfo())
                .as(text)
                .isEqualTo(url.userInfo());
        assertThat(url.path() + "/").as(text).startsWith("/").doesNotContain("/./", "/../", "\\");
        if (url.hasLiteralAddress()) {
            assertThat(InetAddress.ofLiteral(url.bareHost())).as(text).isNotNull();
        }
    }

    @Test
    void anyTextIsRefusedOrGivesAUrlThatReadsBackAsItself() throws Exception {
        Url base = Url.parse("http://u:p@base.test/a/b?c");
        int parsed = 0;
        for (int i = 0; i < ROUNDS; i++) {
            String text = someText();
            Url url;
            try {
                url = random.nextBoolean()
                        ? Url.parse(ListedUrl.complete(text))
                        : base.resolve(text, CHARSETS.get(random.nextInt(CHARSETS.size())));
            } catch (InvalidUrlException _) {
                continue;
            }
            assertSound(url, text);
            parsed++;
        }
        assertThat(parsed).isGreaterThan(ROUNDS / 5);
    }

    @Test
    void hostAloneIsTheHostOfTheWholeUrl() {
        int parsed = 0;
        for (int i = 0; i < ROUNDS; i++) {
            String text = someText();
            Optional<Url> url = Url.tryParse(text);
            if (url.isPresent()) {
                assertThat(Url.hostOf(text)).as(text).contains(url.get().host());
                parsed++;
            }
        }
        assertThat(parsed).isGreaterThan(ROUNDS / 20);
    }

    /** A dot segment at the start takes the parser off its short way, and changes nothing else. */
    @Test
    void plainPathIsReadAsAnyOtherIs() {
        for (int i = 0; i < ROUNDS; i++) {
            String path = someText();
            assertThat(Url.tryParse("http://h/" + path)).as(path).isEqualTo(Url.tryParse("http://h/./" + path));
        }
    }

    @Test
    void longestUrlThatIsTakenReadsBackToo() throws Exception {
        Url base = Url.parse("http://base.test/");
        int taken = 0;
        for (int length = UrlParser.LONGEST - 30; length <= UrlParser.LONGEST; length++) {
            Url url;
            try {
                url = base.resolve("a".repeat(length - 2) + "?b");
            } catch (InvalidUrlException _) {
                continue;
            }
            assertThat(Url.tryParse(url.toString()).isPresent())
                    .as("%d characters", length)
                    .isTrue();
            taken++;
        }
        assertThat(taken).isPositive();
    }
}
