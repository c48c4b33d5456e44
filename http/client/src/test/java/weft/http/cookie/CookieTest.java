package weft.http.cookie;

import static org.assertj.core.api.Assertions.assertThat;
import static weft.http.testing.ScriptedServer.reply;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weft.http.testing.FetcherFixture;
import weft.http.url.Url;

class CookieTest extends FetcherFixture {
    @Test
    void cookiesLastForOneChainUnlessThereIsAJar() throws Exception {
        String url = server.answer(reply("302 Found", "", "Location: /end", "Set-Cookie: a=\"1\"", "Set-Cookie: b=2"));
        Session twice = http -> {
            http.get(url);
            http.get(server.url("/again"));
        };
        withFetcher(twice);
        builder.cookieJar();
        withFetcher(twice);
        assertThat(server.header("cookie"))
                .containsExactly("-", "a=\"1\"; b=2", "-", "-", "a=\"1\"; b=2", "a=\"1\"; b=2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            k=v                                        | https://a.site.test/in/y  | true
            k=v                                        | https://a.site.test/inner | false
            k=v                                        | https://b.a.site.test/in  | false
            k=v; Path=/                                | http://a.site.test:81/    | true
            k=v; path=/; Secure                        | http://a.site.test/       | false
            k=v; Path=/; DOMAIN=.site.test             | https://b_1.site.test/    | true
            k=v; Path=/; Domain=site.test              | https://evilsite.test/    | false
            k=v; Path=/; Domain=test                   | https://other.test/       | false
            k=v; Path=/; Domain=other.test             | https://other.test/       | false
            k=v; Max-Age=0                             | https://a.site.test/in/x  | false
            k=v; Expires=Thu, 01-Jan-1970 00:00:01 GMT | https://a.site.test/in/x  | false
            k=v; Expires=Thu, 01-Jan-70 00:00:01 GMT   | https://a.site.test/in/x  | false
            k=v; Expires=soon                          | https://a.site.test/in/x  | true
            """)
    void cookieGoesOnlyWhereItBelongs(String header, String to, boolean sent) throws Exception {
        CookieJar jar = new CookieJar();
        jar.store(Url.parse("https://a.site.test/in/x"), header);
        assertThat(jar.cookiesFor(Url.parse(to))).isEqualTo(sent ? List.of("k=v") : List.of());
    }

    @ParameterizedTest
    @CsvSource({
        "shop.co.uk, co.uk, bank.co.uk, false",
        "me.github.io, github.io, you.github.io, false",
        "github.io, github.io, you.github.io, false",
        "github.io, github.io, github.io, true",
        "a.xn--55qx5d.cn, xn--55qx5d.cn, b.xn--55qx5d.cn, false",
        "-odd-.co.uk, co.uk, bank.co.uk, false",
        "shop.co.uk., co.uk., bank.co.uk., false",
        "www.shop.co.uk, shop.co.uk, pay.shop.co.uk, true"
    })
    void cookieForAPublicSuffixReachesNoOtherOwner(String from, String domain, String to, boolean sent)
            throws Exception {
        CookieJar jar = new CookieJar();
        jar.store(Url.parse("https://" + from), "k=v; Domain=" + domain);
        assertThat(jar.cookiesFor(Url.parse("https://" + to))).hasSize(sent ? 1 : 0);
    }

    @Test
    void oneSiteCannotPushOutAnothersCookies() throws Exception {
        CookieJar jar = new CookieJar();
        Url bank = Url.parse("https://bank.co.uk/");
        jar.store(bank, "session=1");
        for (int i = 0; i < 4000; i++) {
            jar.store(Url.parse("https://h" + i + ".greedy.co.uk/"), "k=v");
        }
        assertThat(jar.cookiesFor(bank)).containsExactly("session=1");
        assertThat(jar.cookiesFor(Url.parse("https://h3999.greedy.co.uk/"))).containsExactly("k=v");
    }

    @Test
    void noHeaderBreaksTheJarOrReachesAnotherSite() throws Exception {
        List<String> pieces = List.of(
                "a",
                "=",
                ";",
                " ",
                "\"",
                ".",
                "/",
                "-",
                "; Domain=",
                "; Path=",
                "; Max-Age=",
                "; Expires=",
                "test",
                "site",
                "9".repeat(12),
                "Jan",
                ":",
                "00");
        Random random = new Random(1);
        Url from = Url.parse("https://site.test/");
        for (int i = 0; i < 20_000; i++) {
            CookieJar jar = new CookieJar();
            String header = random.ints(random.nextInt(12), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining());
            jar.store(from, header);
            assertThat(jar.cookiesFor(from)).as(header).noneMatch(pair -> pair.contains(";"));
            assertThat(jar.cookiesFor(Url.parse("https://other.test/")))
                    .as(header)
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            https | __Host-k=v; Secure; Path=/                   | true
            https | __Host-k=v; Secure; Path=/; Domain=site.test | false
            https | __Host-k=v; Secure                           | false
            https | __Secure-k=v; Secure                         | true
            https | __secure-k=v                                 | false
            https | =__Host-k=v; Secure; Path=/                  | false
            http  | __Secure-k=v                                 | false
            http  | __Host-k=v; Path=/                           | false
            https | =                                            | false
            """)
    void cookieMustKeepThePromiseOfItsPrefix(String scheme, String header, boolean stored) throws Exception {
        CookieJar jar = new CookieJar();
        jar.store(Url.parse(scheme + "://site.test/"), header);
        assertThat(jar.cookiesFor(Url.parse("https://site.test/"))).hasSize(stored ? 1 : 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"k=forged", "k=forged; Path=/in", "k=forged; Domain=site.test", "k=; Max-Age=0"})
    void plainHttpCannotReplaceOrShadowASecureCookie(String header) throws Exception {
        CookieJar jar = new CookieJar();
        jar.store(Url.parse("https://www.site.test/"), "k=v; Secure");
        jar.store(Url.parse("http://www.site.test/"), header);
        assertThat(jar.cookiesFor(Url.parse("https://www.site.test/in"))).containsExactly("k=v");
    }

    @Test
    void plainHttpCannotPushOutASecureCookie() throws Exception {
        CookieJar jar = new CookieJar();
        jar.store(Url.parse("https://site.test/"), "k=v; Secure");
        for (int i = 0; i < 200; i++) {
            jar.store(Url.parse("http://site.test/"), "c" + i + "=1; Path=/elsewhere");
        }
        jar.store(Url.parse("http://site.test/"), "k=forged");
        assertThat(jar.cookiesFor(Url.parse("https://site.test/"))).containsExactly("k=v");
    }
}
