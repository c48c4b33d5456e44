package weft.crawl.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weft.http.url.Url;

class AssetsTest {
    private static final Url PAGE = Url.tryParse("http://site.test/").orElseThrow();

    private static String assets(List<Link> links) {
        return links.stream()
                .filter(link -> link.kind() == Link.Kind.ASSET)
                .map(link -> link.url().path().substring(1))
                .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            <img src=a srcset="b,c 1x, d 2x,e, f"><img src="" data-src=g><img src="data:,x" data-src="{w}.png"> | a b,c d e f g
            <link rel="alternate stylesheet" href=a><link rel=icon href=b><link rel=canonical href=no>          | a b
            <video src=a poster=b><source src=c><track src=d></video><object data=e></object><iframe src=f>     | a b c d e f
            <base href=/x/><p style="background: URL( 'a' )"><svg><use href="#no"/><image href=b /></svg>       | x/a x/b
            <style>@import "a"; p { background: url(b) }</style><noscript><img src=c></noscript>                | a b c
            <script src=a></script><script type=module>import x from "./b.js"; import "lodash"</script>         | a b.js
            <script type=importmap>{"imports": {"x": "/a.js"}}</script><template><img src=no></template>        | a.js
            <img data-lazy-src=a.x data-lazy-srcset="b 2x"><img data-original=/c data-lazy=true>                | a.x b c
            <div data-src=a.jpg></div><p class=lazy data-bg=/b><p data-background-image="url('c')">             | a.jpg b c
            <div data-bgset="a 1x, b 2x"></div><video data-src=c data-poster=d></video><iframe data-src=e>      | a b c d e
            <div data-src=/cart/add data-bg=dark class=x></div><p class=lazy data-bg="#fff" data-original=No.>  | ``
            """)
    void pageLoads(String html, String expected) throws IOException {
        assertThat(assets(PageSource.ofStored(html.getBytes(UTF_8), "text/html").links(PAGE)))
                .isEqualTo(expected);
    }

    @Test
    void stringInAStyleSheetCanSpanLinesAndBeLong() {
        String css = "a{b:url('a\\\r\nb');c:url(data:," + "\\ x".repeat(100_000) + ");d:url(c)}";
        assertThat(assets(AssetSyntax.STYLE_SHEET.linksIn(css.getBytes(UTF_8), Map.of(), PAGE)))
                .isEqualTo("ab c");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            STYLE_SHEET | @import'a';@import url("b") print;/* url(no) */p{content:"url(no)";mask:url(#no);b:url(c?1#2)} | a b c
            STYLE_SHEET | @namespace url(http://site.test/no);p{b:image-set("a" 1x, "b" 2x);c:url("c\\2e png")}          | a b c.png
            STYLE_SHEET | q{content:"\\""} .a\\'b{c:url("a")} d{e:url('b')}                                                 | a b
            STYLE_SHEET | a{b:url(a\\ b);c:url( c\\(1\\) );d:url(\\64 \\000065f);e:url(it\\'s)}                             | a%20b c(1) def it's
            STYLE_SHEET | a{b:url("a\\"b");c:url('c\\'d');d:url(\\110000);e:url(\\0)} @import "\\1F600";                    | a%22b c'd %EF%BF%BD %F0%9F%98%80
            SCRIPT      | import{a}from"./a.js";export*from'/b.mjs';import("./c.js?v=1");say("from './no'")              | a.js b.mjs c.js
            """)
    void assetLoads(AssetSyntax syntax, String text, String expected) {
        assertThat(assets(syntax.linksIn(text.getBytes(UTF_8), Map.of(), PAGE))).isEqualTo(expected);
    }
}
