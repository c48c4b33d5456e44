package weft.crawl.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static weft.crawl.TextOption.MAIN;
import static weft.crawl.TextOption.MARKDOWN;

import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weft.crawl.Page;
import weft.crawl.TextOption;

class PageTextTest {
    private static final String PROSE = "This sentence is long enough to count as the prose of an article. "
            .repeat(5)
            .strip();

    /** Checks that a page which is too heavy for a tree reads the same. */
    private static String text(String html, TextOption... options) {
        String fromTree = page(html).extract(options);
        assertThat(page(html + "<!>".repeat(10_000) + "<html>".repeat(30)).extract(options))
                .isEqualTo(fromTree);
        return fromTree;
    }

    private static Page page(String html) {
        return new Page(
                "http://site.test/dir/page",
                200,
                "",
                "",
                html.getBytes(UTF_8),
                "text/html; charset=utf-8",
                UTF_8,
                0,
                Instant.EPOCH,
                null);
    }

    @Test
    void plainTextKeepsParagraphsLinesAndCells() {
        assertThat(
                        text(
                                "<title>T</title><h1>Head</h1><p>one\n two<br>three<br><br>four</p><ul><li>a</li><li>b</li></ul>"
                                        + "<table><tr><td>1</td><td>2</td></tr><tr><td>3</td><td>4</td></tr></table><pre>if x:\n  y\n</pre>end"))
                .isEqualTo("Head\n\none two\nthree\n\nfour\n\na\nb\n\n1\t2\n3\t4\n\nif x:\n  y\n\nend");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '§', textBlock = """
            <h2>A<br><i>b </i>c<a href=#a>¶</a></h2>                       ¦ ## A *b* c
            <base href=/x/><a href="a (1)#top">to <b>it</b></a>            ¦ [to **it**](http://site.test/x/a%20%281%29#top)
            <a href="javascript:go()">go</a> <img src=p.png alt="a]">      ¦ go ![a\\]](http://site.test/dir/p.png)
            <a href=/c><h3>T</h3><p>p</p></a>                              ¦ ### [T](http://site.test/c)⏎⏎[p](http://site.test/c)
            <ol start=9><li>a<ul><li>b</li></ul></li><li>c</li></ol>       ¦ 9. a⏎   - b⏎10. c
            <blockquote><p>a</p><p>b</p></blockquote>                      ¦ > a⏎>⏎> b
            <code>a`*</code> snake_case _x_ *y* &lt;b> &amp;lt;            ¦ ``a`*`` snake_case \\_x\\_ \\*y\\* \\<b> \\&lt;
            <p># no</p><p>1. no</p><p>- no<br>===</p><p>-1</p>             ¦ \\# no⏎⏎1\\. no⏎⏎\\- no  ⏎\\===⏎⏎-1
            <div class=highlight-sh><pre><b>a</b> *<br> ```</pre></div>    ¦ ````sh⏎a *⏎ ```⏎````
            <code>a</code><code>b</code> <b>Note:</b>10<sup>2</sup> <s>c</s> ¦ `a` `b` **Note**:10<sup>2</sup> ~~c~~
            <h2>Issue #</h2><p>a|b<br>-|-</p><ol><li value=7>c</li></ol>   ¦ ## Issue \\#⏎⏎a|b  ⏎\\-|-⏎⏎7. c
            <b>Hel</b><b>lo</b>                                            ¦ **Hel**lo
            <ul><li><pre>a<br>b</pre></li></ul>                            ¦ - ```⏎  a⏎  b⏎  ```
            <table><tr><td>1</td><td><pre>x</pre></td></tr></table>        ¦ 1⏎⏎```⏎x⏎```
            """)
    void markdownKeepsTheStructureAndEscapesTheText(String html, String markdown) {
        assertThat(text(html, MARKDOWN)).isEqualTo(markdown.replace('⏎', '\n'));
    }

    @Test
    void tableKeepsItsColumnsUnderSpansAndItsCode() {
        assertThat(text(
                        "<table><tr><th colspan=2>a</th><th>b</th></tr><tr><td rowspan=2>c</td><td>d|e</td><td><pre>x\ny</pre></td></tr>"
                                + "<tr><td><p>f</p><p>g</p></td><td>h</td></tr></table>",
                        MARKDOWN))
                .isEqualTo("""
                        | a |  | b |
                        | --- | --- | --- |
                        | c | d\\|e | `x`<br>`y` |
                        |  | f<br>g | h |""");
    }

    @Test
    void articleLosesWhatIsAroundItEvenIfCommentsOutweighIt() {
        String html =
                "<nav><a href=/>Home</a></nav><div class='page has-sidebar'><article><h1>Title</h1><div class=shareBar>Share</div><p>"
                        + PROSE
                        + "</p><p hidden>Secret</p><ul><li><a href=/1>Another story</a></li></ul></article><div id=comments><p>"
                        + PROSE.repeat(9)
                        + "</p></div><aside>More</aside></div><footer>Legal</footer>";
        assertThat(text(html, MAIN)).isEqualTo("Title\n\n" + PROSE);
        assertThat(text(html, MAIN, MARKDOWN)).isEqualTo("# Title\n\n" + PROSE);
    }

    @Test
    void manualKeepsEveryCodeBlockAndTableButNotItsNavigation() {
        String html = "<div class=navheader><table><tr><td>Prev</td><td>Next</td></tr></table></div><div><p>" + PROSE
                + "</p></div>"
                + "<section id=comments><h2>Comments</h2><pre>-- a</pre></section><aside><pre>b</pre></aside>"
                + "<table><tr><td><a href=/c>c</a></td><td><a href=/d>d</a></td></tr></table>";
        assertThat(text(html, MAIN)).isEqualTo(PROSE + "\n\nComments\n\n-- a\n\nb\n\nc\td");
    }

    @Test
    void indexKeepsItsLinksAndNotItsWordyFooter() {
        assertThat(text(
                        "<main><h1>Index of all the modules</h1><a href=/a>alpha</a> <a href=/b>beta</a></main><div class=footer>"
                                + PROSE + "</div>",
                        MAIN))
                .isEqualTo("Index of all the modules\n\nalpha beta");
    }

    @Test
    void anyNestingOfTagsKeepsItsWords() {
        List<String> tags = List.of(
                "p",
                "a href=x",
                "b",
                "i",
                "code",
                "pre",
                "ul",
                "ol",
                "li",
                "table",
                "tr",
                "td",
                "th",
                "h1",
                "blockquote",
                "br",
                "div");
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            StringBuilder html = new StringBuilder("<html>".repeat(round % 2 * 30));
            for (int word = 0; word < 60; word++) {
                html.append(random.nextInt(3) == 0 ? "</" : "<")
                        .append(tags.get(random.nextInt(tags.size())))
                        .append(">w" + word + "w");
            }
            Page page = page(html.toString());
            assertThat(page.extract(MARKDOWN))
                    .as("%s", html)
                    .contains(IntStream.range(0, 60)
                            .mapToObj(word -> "w" + word + "w")
                            .toList());
            assertThat(page.extract(MAIN, MARKDOWN)).as("%s", html).contains("w");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<h1>Title</h1><div class='page comments-open'><p>$</p><p>$</p></div>",
                "<h1>Title</h1><div class=comment><p>$</p></div><div class=comment><p>$</p></div>",
                "<article><header><h1>Title</h1></header><div><p>$</p><p>$</p></div></article><div>A note that is beside the article, and has rather more words than a label.</div><p>a</p><p>b</p><p>c</p>",
                "<div><h2>Title</h2><p>$</p><p>$</p><ul>LINKS</ul></div>",
                "<h2><button>Title</button></h2><p>$</p><aside class=footnote>$</aside>"
            })
    void contentIsKeptWhateverItIsCalled(String html) {
        assertThat(text(
                        html.replace("$", PROSE).replace("LINKS", "<li><a href=/a>A chapter</a></li>".repeat(50)),
                        MAIN))
                .isEqualTo("Title\n\n" + PROSE + "\n\n" + PROSE);
    }

    @Test
    void smallPageMakesNoHugeText() {
        String link = "<a href=/" + "u".repeat(5000) + ">" + "<div>x</div>".repeat(2000);
        String table = "<table><tr>" + "<td rowspan=9999 colspan=999>x".repeat(200) + "<tr><td>x".repeat(2000);
        for (String html : List.of(link, table)) {
            assertThat(page(html).extract(MARKDOWN)).hasSizeLessThan(20 * html.length());
        }
    }

    @Test
    void mainThatWouldBeEmptyIsKeptWhole() {
        assertThat(text("<h1>Cafe</h1><main><div class=menu><p>Soup 5</p></div></main>", MAIN))
                .isEqualTo("Soup 5");
    }
}
