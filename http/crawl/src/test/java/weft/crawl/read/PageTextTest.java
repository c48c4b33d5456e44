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

    private static String text(String html, TextOption... options) {
        return page(html).extract(options);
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

    /** The larger is too heavy to be recorded between the passes. */
    @ParameterizedTest
    @ValueSource(ints = {2, 100_000})
    void pageOfAnySizeLosesItsMenuAndKeepsALateBase(int paragraphs) {
        String html = "<nav><a href=menu>Menu</a></nav><main><p>" + PROSE + " <a href=a>Link</a>"
                + "<p>A sentence of <b>some</b> length, for a paragraph.".repeat(paragraphs)
                + "</main><base href=/late/>";
        String main = PROSE + " [Link](http://site.test/late/a)"
                + "\n\nA sentence of **some** length, for a paragraph.".repeat(paragraphs);
        assertThat(text(html, MAIN, MARKDOWN)).isEqualTo(main);
        assertThat(text(html, MARKDOWN)).isEqualTo("[Menu](http://site.test/late/menu)\n\n" + main);
    }

    @Test
    void formulaIsFoundBesideAClassThatOnlyMentionsMathJax() {
        assertThat(text("<span class='math MathJax_ignore'>\\(y\\)</span>", MARKDOWN))
                .isEqualTo("$y$");
    }

    @Test
    void onlyTheFirstClassesOfAnElementAreKept() {
        String html = "<b class='%s lineno'>1</b> text";
        assertThat(text(html.formatted("a ".repeat(255)))).isEqualTo("text");
        assertThat(text(html.formatted("a ".repeat(500_000)))).isEqualTo("1 text");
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
            <ul><li><pre>a<br>b</pre></li></ul>                            ¦ - ```⏎  a⏎  b⏎  ```
            <table><tr><td>1</td><td><pre>x</pre></td></tr></table>        ¦ 1⏎⏎```⏎x⏎```
            """)
    void markdownKeepsTheStructureAndEscapesTheText(String html, String markdown) {
        assertThat(text(html, MARKDOWN)).isEqualTo(markdown.replace('⏎', '\n'));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '§', textBlock = """
            10<sup>3</sup> H<sub>2</sub>O 2<sup>-6 </sup>s ¦ 10³ H₂O 2⁻⁶ s ¦ 10<sup>3</sup> H<sub>2</sub>O 2<sup>-6</sup> s
            x<sup><i>n</i></sup> a<sub>i+1</sub> 2<sup>1.5</sup> ¦ x^n a_(i+1) 2^(1.5) ¦ x<sup>*n*</sup> a<sub>i+1</sub> 2<sup>1.5</sup>
            2<sup>2<sup>k</sup></sup> ¦ 2^(2^k) ¦ 2<sup>2<sup>k</sup></sup>
            1<sup>st</sup> A<sup>®</sup> b<sup>[2]</sup> ¦ 1st A® b[2] ¦ 1<sup>st</sup> A<sup>®</sup> b<sup>\\[2\\]</sup>
            <code>2<sup>8</sup></code><pre>x<sub>1</sub></pre> ¦ 2⁸⏎⏎x₁ ¦ `2⁸`⏎⏎```⏎x₁⏎```
            """)
    void indexStaysApartFromItsBase(String html, String plain, String markdown) {
        assertReads(html, plain, markdown);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '§', textBlock = """
            a <math><semantics><mi>x</mi><annotation encoding=application/x-tex>\\xi % note⏎+1</annotation></semantics></math>, b ¦ a \\xi +1, b ¦ a $\\xi +1$, b
            <math alttext="a half"><mfrac> <mn>1</mn> <msup><mi>x</mi><mn>2</mn></msup> </mfrac><annotation encoding=text/plain>no</annotation></math> ¦ \\frac{1}{x^{2}} ¦ $\\frac{1}{x^{2}}$
            <math><msqrt><mi>a</mi></msqrt><mo>%</mo><mfenced><mi>b</mi><mi>c</mi></mfenced></math> ¦ \\sqrt{a}\\%(b,c) ¦ $\\sqrt{a}\\%(b,c)$
            a<span class=katex-display><span class=katex><span class=katex-mathml><math><semantics><mi>x</mi><annotation encoding=application/x-tex>x_1</annotation></semantics></math></span><span class=katex-html>x1</span></span></span>b ¦ a⏎⏎x_1⏎⏎b ¦ a⏎⏎$$x_1$$⏎⏎b
            <span class=MathJax_Preview>x2</span><span class=MathJax><nobr>x2</nobr><math><mi>x</mi></math></span> <script type=math/tex>x^2</script> b ¦ x^2 b ¦ $x^2$ b
            <span class=MathJax_Preview>x</span><span class=MathJax>x</span> <span class=MathJax>y</span> ¦ x y ¦ $x$ $y$
            <script type="math/tex; mode=display">a<b</script><script>no</script> ¦ a<b ¦ $$a< b$$
            <mjx-container class=MathJax><mjx-math>x</mjx-math><mjx-assistive-mml><math><msub><mi>x</mi><mi>i</mi></msub></math></mjx-assistive-mml></mjx-container> ¦ x_{i} ¦ $x_{i}$
            <span class=mwe-math-element><span style="display: none"><math alttext="{\\displaystyle e^{x}}"><mi>e</mi></math></span><img src=f.svg alt="{\\displaystyle e^{x}}"></span> ¦ e^{x} ¦ $e^{x}$
            <span class="math notranslate">\\(a_*\\)</span> <img class=math src=f.png alt="\\pi"> <span class=math>$5 or $6</span> ¦ a_* \\pi $5 or $6 ¦ $a_*$ $\\pi$ $5 or $6
            <div class=katex><p>One</p><p>Two</p></div><math hidden><mi>no</mi></math> ¦ One⏎⏎Two ¦ One⏎⏎Two
            """)
    void formulaComesOnceAsTex(String html, String plain, String markdown) {
        assertReads(html, plain, markdown);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '§', textBlock = """
            <ruby>東<rp>(</rp><rt>とう</rt><rp>)</rp>京<rt>きょう</rt></ruby>へ ¦ 東京へ
            <ruby><rb>東<rt>とう<rb>京<rt>きょう</ruby>へ ¦ 東京へ
            a<span hidden>no</span>b<div style="color:red; DISPLAY : none !important"><p>no</div>c<i style=visibility:hidden>no</i> ¦ abc
            a<template><h1>no</h1></template><dialog>no</dialog><datalist><option>no</datalist><svg><title>no</title></svg> ¦ a
            <p hidden>no<div>a</div><dl><dt hidden>no<dd>b</dl><table><tr hidden><td>no<tr><td>c</table> ¦ a⏎⏎b⏎⏎c
            <p style="display:none;display:block">a<p style="--display:none" aria-hidden=true>b ¦ a⏎⏎b
            <body style=display:none><p hidden=until-found>a<p role=tabpanel hidden>b<div hidden id=S:1>c</div> ¦ a⏎⏎b⏎⏎c
            """)
    void onlyWhatAReaderCanSeeIsText(String html, String expected) {
        assertReads(html, expected, expected);
    }

    @Test
    void pageThatIsHiddenUntilItHasLoadedKeepsItsText() {
        assertReads("<div hidden><h1>a</h1><p>b<p hidden>no</div><div hidden><h1>no</h1></div>", "a⏎⏎b", "# a⏎⏎b");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '§', textBlock = """
            <table class=highlighttable><tr><td class=linenos><div class=linenodiv><pre>1⏎2</pre></div></td><td class=code><pre>a⏎ 7</pre></td></tr></table>
            <pre><span class=linenos> 9</span>a⏎<span class=linenos>10</span> 7</pre>
            <pre><code><table class=rouge-table><tr><td class="gutter gl"><pre class=lineno>1⏎2⏎</pre></td><td class=code><pre>a⏎ 7⏎</pre></td></tr></table></code></pre>
            <pre><code><table class=hljs-ln><tr><td class=hljs-ln-numbers>1</td><td>a</td></tr><tr><td class=hljs-ln-numbers>2</td><td> 7</td></tr></table></code></pre>
            <pre class=line-numbers><code>a⏎ <span class=number>7</span><span class=line-numbers-rows><span>1</span><span>2</span></span></code></pre>
            <pre><span class=ln><a href=#1>1</a></span>a⏎<span style="user-select:none">2</span> 7</pre>
            <table><tr><td class=blob-num>1</td> <td class=blob-code>a</td></tr>⏎<tr><td class=blob-num>2</td> <td class=blob-code> 7</td></tr></table>
            <table><tr><td><pre class=lineno>1⏎2</pre></td><td><pre>a⏎ 7</pre></td></tr></table>
            <pre>a⏎ 7</pre><div class=line-numbers-wrapper><span>1</span><br><span>2</span><br></div>
            <code style="white-space: pre">a⏎ 7</code>
            <div style="white-space:pre-wrap"><code>a<br> 7</code></div>
            <div style="white-space:pre"><div>a</div><div> 7</div></div>
            """)
    void codeKeepsItsLinesAndLosesTheirNumbers(String html) {
        assertThat(text(html.replace('⏎', '\n'), MARKDOWN)).isEqualTo("```\na\n 7\n```");
        assertThat(text(html.replace('⏎', '\n')).replace("\n\n", "\n")).isEqualTo("a\n 7");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '§', textBlock = """
            <p style="white-space:pre-line">a⏎<b>b</b> <span style=white-space:normal>c⏎d</span></p>e⏎f ¦ a⏎b c d⏎⏎e f ¦ a  ⏎**b** c d⏎⏎e f
            run <code style="white-space:pre">a b</code> now ¦ run a b now ¦ run `a b` now
            <div class=gutter>1</div><p><span class=lineno>Line</span> <span class=ln>2</span> ¦ 1⏎⏎Line 2 ¦ 1⏎⏎Line 2
            """)
    void whatOnlyLooksLikeCodeStaysText(String html, String plain, String markdown) {
        assertReads(html, plain, markdown);
    }

    private static void assertReads(String html, String plain, String markdown) {
        String page = html.replace('⏎', '\n');
        assertThat(text(page)).isEqualTo(plain.replace('⏎', '\n'));
        assertThat(text(page, MARKDOWN)).isEqualTo(markdown.replace('⏎', '\n'));
        assertThat(text(page, MAIN, MARKDOWN)).isEqualTo(markdown.replace('⏎', '\n'));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '§', textBlock = """
            彼は<b>「はい」</b>と ¦ 彼は<strong>「はい」</strong>と
            a<i>(b)</i> <i>(c)</i> <s>d%</s>e ¦ a<em>(b)</em> *(c)* <del>d%</del>e
            <b><code>a</code></b>s <b>b</b><i>c</i> ¦ <strong>`a`</strong>s **b**<em>c</em>
            <b><i>a</i></b> b<b><i>c</i></b> <b><i>d</i>e<i>f</i></b> ¦ ***a*** b<strong>*c*</strong> ***d*e<em>f</em>**
            <b>Hel</b><b>lo</b> <b>a&#1;&#2;&#2;</b> ¦ **Hello** **a**
            <ul><li>a</li><ul><li>b</li><ol><li>c</li></ol></ul><li>d</li></ul> ¦ - a⏎  - b⏎    1. c⏎- d
            <ol><li>a</li><ol start=3><li>b</li></ol><ul></ul><li>c</li></ol> ¦ 1. a⏎⏎   3. b⏎2. c
            <ul><ul><li>a</li></ul></ul> ¦ - a
            <img alt=a src=blank.gif data-lazy-src=/a><noscript><img alt=a src=/a-large></noscript> ¦ ![a](http://site.test/a)
            <img alt=a src="data:," data-srcset="/a 1x, /b 2x"> <img alt=a data-src=/{w} src=/c> ¦ ![a](http://site.test/a) ![a](http://site.test/c)
            """)
    void markdownMeansWhatThePageDoes(String html, String markdown) {
        assertThat(text(html, MARKDOWN)).isEqualTo(markdown.replace('⏎', '\n'));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<main><h1>Title</h1><p>$</p><ul>LINKS</ul></main>",
                "<div><h2>Title</h2><div><p>$</p></div><div class=toc><ul>LINKS</ul></div></div>",
                "<h1>Title</h1><p>$</p><ul>LINKS LINKS LINKS</ul>"
            })
    void chapterKeepsItsTableOfContents(String html) {
        String links = "<li><a href=/a>A section of the chapter</a></li>".repeat(30);
        assertThat(text(
                        "<nav><a href=/>Home</a></nav>"
                                + html.replace("$", PROSE).replace("LINKS", links),
                        MAIN))
                .startsWith("Title\n\n" + PROSE + "\n\nA section")
                .endsWith("of the chapter");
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
                "sup",
                "sub",
                "span class=MathJax",
                "span",
                "code style=white-space:pre",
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
