package weft.http.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.htmlunit.cyberneko.xerces.util.StandardEncodingTranslator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BodyTextTest {
    private static BodyText decoding(String contentType, byte[] body) {
        return BodyText.of(MediaType.of(Map.of("content-type", List.of(contentType)), body), body);
    }

    private static String text(String contentType, byte[] body) {
        return decoding(contentType, body).decode(body);
    }

    @ParameterizedTest
    @CsvSource({
        "latin1, 80819F, €\u0081Ÿ",
        "us-ascii, E9, é",
        "iso-8859-9, 80FD, €ı",
        "tis-620, 80A1, €ก",
        "latin6, BDFF, ―ĸ",
        "iso-8859-14, A1F0, Ḃŵ",
        "iso-8859-8-i, E0, א",
        "koi8-ru, AE, ў",
        "x-mac-cyrillic, FF, €",
        "x-user-defined, 4180, A\uF780",
        "gb2312, 809534B235, €𠮷",
        "gbk, 81302241, \uFFFD0\"A",
        "big5, 87408862A3E18E69, 䏰Ê\u0304€箸",
        "big5, 8122, \uFFFD\"",
        "euc-jp, ADA1A1C18EB18FB0A1, ①～ｱ丂",
        "sjis, 87405C813C, ①\\\uFFFD<",
        "euc-kr, 8141, 갂",
        "iso-2022-jp, 1B24422D211B284241, ①A",
        "iso-2022-kr, 414243, \uFFFD",
        "utf-16, 4100, A",
        "utf-32, C3A9, é",
        "latin1, EFBBBFC3A9, é",
        "utf-8, FEFF00E9, é"
    })
    void labelsMeanWhatTheyDoInABrowser(String label, String hex, String expected) {
        assertThat(text("text/html; charset=" + label, HexFormat.of().parseHex(hex)))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            <meta charset=koi8-r>                                                   | koi8-r
            <META/CHARSET = 'KOI8-R'>                                               | koi8-r
            <meta charset=utf-16>                                                   | utf-8
            <meta charset=x-user-defined>é                                          | windows-1252
            <meta charset=bogus><meta charset=koi8-r><meta charset=gbk>             | koi8-r
            <meta content="text/html; charset='koi8-r'" http-equiv=Content-Type>    | koi8-r
            <meta content="text/html; charset=koi8-r">                              | utf-8
            <!-- <meta charset=koi8-r> -->                                          | utf-8
            <p title="<meta charset=koi8-r>">                                       | utf-8
            <script>'<meta charset=gbk>'</script><meta charset=koi8-r>              | koi8-r
            <meta charset=koi8-r                                                    | utf-8
            <?xml version="1.0" encoding="koi8-r"?><p>                              | koi8-r
            <p>café                                                                 | windows-1252
            <p>cafÃ©                                                                | utf-8
            """)
    void htmlNamesItsOwnEncoding(String html, String name) {
        assertThat(decoding("text/html", html.getBytes(ISO_8859_1)).encoding()).hasToString(name);
    }

    @Test
    void lateMetaCountsUnlessItIsInAScript() {
        String padding = "<!--" + "-".repeat(100_000) + ">";
        assertThat(decoding("text/html", (padding + "<meta charset=gbk>").getBytes(UTF_8))
                        .encoding())
                .hasToString("gbk");
        assertThat(decoding("text/html", (padding + "<script><meta charset=gbk>").getBytes(UTF_8))
                        .encoding())
                .hasToString("utf-8");
    }

    @Test
    void eachTypeHasItsOwnRules() {
        String xml = "<?xml version='1.0' encoding='latin1'?><a>é</a>";
        assertThat(text("application/rss+xml", xml.getBytes(ISO_8859_1))).isEqualTo(xml);
        assertThat(text("text/xml; charset=utf-8", xml.getBytes(UTF_8))).isEqualTo(xml);
        assertThat(text("text/xml", xml.getBytes(UTF_16LE))).isEqualTo(xml);
        assertThat(text("application/json; charset=latin1", "\"é\"".getBytes(UTF_8)))
                .isEqualTo("\"é\"");
        assertThat(text("application/json; charset=latin1", "\"é\"".getBytes(ISO_8859_1)))
                .isEqualTo("\"é\"");
        assertThat(text("text/plain", "<meta charset=gbk>é".getBytes(UTF_8))).endsWith("é");
        assertThat(text("text/csv; charset=cp850", new byte[] {(byte) 0x82})).isEqualTo("é");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            TEXT/HTML ; Charset=gbk                     | text/html  | gbk
            text/plain;charset=gbk, text/html           | text/html  |
            text/html;charset=gbk, text/html;x=y        | text/html  | gbk
            text/html, */*, nonsense,                   | text/html  |
            text/html;x=",text/plain;charset=a";charset="g\\bk"z;charset=b | text/html | gbk
            text/html;charset =gbk                      | text/html  |
            text/html charset=gbk                       | ``         |
            """)
    void lastValidContentTypeWins(String header, String essence, String charset) {
        assertThat(MediaType.of(Map.of("content-type", List.of(header)))).isEqualTo(new MediaType(essence, charset));
    }

    @ParameterizedTest
    @CsvSource({
        "latin1, q=€中, q=%80%26%2320013%3B",
        "utf-16, é, %C3%A9",
        "gbk, €𠮷, %80%26%23134071%3B",
        "gb18030, 𠮷, %954%B25",
        "sjis, 表纊, %95\\%FA\\",
        "euc-jp, ①, %AD%A1",
        "big5, 十, %A4Q",
        "iso-2022-jp, 日本, %1B$BF|K\\%1B(B"
    })
    void queriesAreSentInThePagesEncoding(String label, String query, String sent) {
        assertThat(Encoding.forLabel(label).orElseThrow().encodeQuery(query)).isEqualTo(sent);
    }

    @Test
    void everyEncodingHasAJdkNameAndStreamsAsItDecodes() throws IOException {
        byte[] noise = new byte[20_000];
        new Random(1).nextBytes(noise);
        for (String label : StandardEncodingTranslator.ENCODING_FROM_LABEL.keySet()) {
            BodyText decoding = decoding("text/html;charset=" + label, noise);
            Charset charset = decoding.encoding().charset();
            assertThat(Charset.forName(charset.name())).isEqualTo(charset);
            assertThat(decoding.reader(noise).readAllAsString()).as(label).isEqualTo(decoding.decode(noise));
        }
    }
}
