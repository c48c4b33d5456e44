package weft.http.url;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UrlTest {
    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
                    HTTP://Example.COM                  => http://example.com/
                    https://example.com:443/a b?c d#e   => https://example.com/a%20b?c%20d
                    http:\\\\example.com:0080\\a\\..\\b => http://example.com/b
                    http://example.com/a/%2E%2e/./b/.   => http://example.com/b/
                    http://example.com//naïve|90%       => http://example.com//na%C3%AFve|90%
                    http://user:secret@example.com:81?  => http://example.com:81/?
                    http://my_host.example./            => http://my_host.example./
                    http://Straße.example/              => http://xn--strae-oqa.example/
                    http://0x7f.1/                      => http://127.0.0.1/
                    http://2130706433/                  => http://127.0.0.1/
                    http://[0:0:1:0:0:0:0:A]:8/         => http://[0:0:1::a]:8/
                    http://[::ffff:1.2.3.4]/            => http://[::ffff:102:304]/
                    """)
    void isSentAsABrowserWouldSendIt(String text, String expected) throws Exception {
        assertThat(Url.parse(text)).hasToString(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
                    ''          => https://example.com/a/b?q
                    ?r          => https://example.com/a/b?r
                    c           => https://example.com/a/c
                    ../../c     => https://example.com/c
                    /c          => https://example.com/c
                    //other/c   => https://other/c
                    https:c     => https://example.com/a/c
                    http:other  => http://other/
                    """)
    void referenceResolves(String reference, String expected) throws Exception {
        assertThat(Url.parse("https://example.com/a/b?q").resolve(reference)).hasToString(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "example.com",
                "ftp://example.com",
                "http://",
                "http://a b/",
                "http://a:65536",
                "http://a:x",
                "http://1.2.3.256",
                "http://1.2.3.4.5",
                "http://a.09",
                "http://[1::2::3]",
                "http://[::1%25eth0]",
                "http://a%2Fb/"
            })
    void isInvalid(String text) {
        assertThatThrownBy(() -> Url.parse(text)).isInstanceOf(InvalidUrlException.class);
    }

    @Test
    void overlongUrlIsRefused() {
        assertThatThrownBy(() -> Url.parse("http://a/" + "é".repeat(20_000))).hasMessageContaining("longer than");
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void anyTextIsRefusedOrParsesToPrintableAsciiThatParsesToItself(long seed) throws Exception {
        String[] pieces = {
            "http:",
            "https://",
            "/",
            "\\",
            ".",
            "..",
            "%2e",
            "%",
            "%41",
            ":",
            "::",
            "@",
            "[",
            "]",
            "?",
            "#",
            "0",
            "1",
            "0x",
            "255",
            "ffff",
            "a",
            "Z",
            "é",
            "ß",
            "。",
            "\u202e",
            "\ud83d",
            "😀",
            " ",
            "\t",
            "\r\n",
            "\0",
            "xn--"
        };
        Random random = new Random(seed);
        Url base = Url.parse("http://example.com/a/b?q");
        int parsed = 0;
        for (int i = 0; i < 50_000; i++) {
            String text = (random.nextBoolean() ? "http://" : "")
                    + random.ints(random.nextInt(9), 0, pieces.length)
                            .mapToObj(piece -> pieces[piece])
                            .collect(Collectors.joining());
            Url url;
            try {
                url = base.resolve(text);
            } catch (InvalidUrlException _) {
                continue;
            }
            parsed++;
            assertThat(url.toString()).as(text).matches("[!-~]+");
            assertThat(Url.parse(url.toString())).as(text).isEqualTo(url.withUserInfo(""));
        }
        assertThat(parsed).isGreaterThan(10_000);
    }
}
