package weft.crawl.markup;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.Reader;
import java.util.LinkedHashSet;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Attribute;
import org.jsoup.nodes.DataNode;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weft.crawl.text.Markdown;
import weft.crawl.text.PlainText;
import weft.http.url.Url;

class HtmlScannerTest {
    private static final String[] TAGS =
            ("p p div div span span a a b i em font table tr td td li ul h2 h3 br pre code center th tbody caption dl dt"
                            + " dd option button title textarea script style template img hr iframe body html head sup nobr label object ol link colgroup")
                    .split(" ");

    private static Markup scanned(String html) {
        return handler -> HtmlScanner.scan(Reader.of(html), handler, html.length());
    }

    private static void send(Node node, Markup.Handler handler) throws IOException {
        switch (node) {
            case Element element -> {
                Name name = Name.of(element.tag().namespace(), element.normalName());
                Attributes attributes = Attributes.NONE;
                for (Attribute attribute : element.attributes()) {
                    attributes = attributes.with(attribute.getKey(), attribute.getValue());
                }
                handler.start(name, attributes);
                for (Node child : element.childNodes()) {
                    send(child, handler);
                }
                handler.end(name);
            }
            case TextNode text -> handler.text(text.getWholeText());
            case DataNode data -> handler.text(data.getWholeData());
            default -> {}
        }
    }

    private static String textAndLinksOf(Markup page) throws IOException {
        PlainText text = new PlainText();
        Set<String> links = new LinkedHashSet<>();
        page.sendTo(text.and((_, attributes) -> links.add(attributes.get("href"))));
        return text.takeTitle() + "|" + text.takeText() + "|" + links;
    }

    private static void checkIsReadAsInATree(String html) throws IOException {
        assertThat(textAndLinksOf(scanned(html)))
                .as(html)
                .isEqualTo(textAndLinksOf(handler -> send(Jsoup.parse(html).child(0), handler)));
    }

    @Test
    void tagSoupGivesTheTextAndLinksOfATree() throws IOException {
        Random random = new Random(1);
        for (int page = 0; page < 3000; page++) {
            StringBuilder html = new StringBuilder(random.nextBoolean() ? "<!DOCTYPE html>" : "");
            for (int i = random.nextInt(3, 20); i > 0; i--) {
                String tag = TAGS[random.nextInt(TAGS.length)];
                html.append(
                        switch (random.nextInt(6)) {
                            case 0, 1, 2 -> "<" + tag + (tag.equals("a") ? " href=" + i : "") + ">";
                            case 3 -> "</" + tag + ">";
                            case 4 -> "w" + i;
                            default -> "w" + i + "\n";
                        });
            }
            checkIsReadAsInATree(html.toString());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            <table>stray<tr><td>cell</td><b>bold</b></table>after
            <table><tr><td><table>inner<td>a</table>b</table>
            <table><form><tr><td>a</form><td>b
            <p hidden>a<p>b<li hidden>c<li>d
            <b hidden>a<p>b</p></b>c
            <svg><title>t</title><text>a</text><p>b</p></svg>
            <svg><![CDATA[a]]></svg><![CDATA[b]]>c
            <script><!-- document.write("<script></script><a href=no>") --></script><a href=a>
            <script>a<b && "</scripts>"</script>c
            <body><frameset></frameset><p>hello <a href=a>a</a>
            <head><template><frameset></template></head><body>hello
            <frameset><frame src=a><noframes>none</noframes></frameset>text
            a < b <3 &amp c &lt; &#39 &copy; </ > </>d
            <a href="a>1">a</a><a href="a>2">b</a><a href="a>1">c</a><a href="a>
            <p>a</p><P>b</P><svg><a href=a/>c</svg><a href=a/>d<svg><image href=b></svg><image href=b>
            <a href = "a" href=b / class>c</a x=">">d<a href="e
            """)
    void oddMarkupIsReadAsInATree(String html) throws IOException {
        checkIsReadAsInATree(html);
    }

    @Test
    void textAndValuesAreWholeWhereverABufferEnds() throws IOException {
        for (int length = 8150; length < 8250; length++) {
            String filler = "x".repeat(length);
            checkIsReadAsInATree("<title>" + filler + "&lt;</title>" + filler + "&amp;<a href='" + filler
                    + "&amp;'><script>" + filler + "</script>end");
        }
    }

    @Test
    void tableThatIsTooLargeToHoldBackLosesNothing() throws IOException {
        checkIsReadAsInATree(
                "<table><tr><td>outer<table>" + "<tr><td>cell".repeat(40_000) + "</table>last</table>after");
    }

    @Test
    void linkThatLacksItsEndTagDoesNotTakeTheNextOnesText() throws IOException {
        Markdown markdown = new Markdown(reference -> Url.tryParse("http://site.test/" + reference));
        scanned("<a href=1>one<p><a href=2>two</a></p>").sendTo(markdown);
        assertThat(markdown.take()).isEqualTo("[one](http://site.test/1)\n\n[two](http://site.test/2)");
    }

    @Test
    void commentInAScriptEndsHoweverLongTheRestIs() throws IOException {
        checkIsReadAsInATree("<script><!-- x -->" + "y".repeat(9000) + " write('<script>') </script><p>hello");
    }

    @Test
    void linkThatOpensAgainInEveryParagraphIsNotReadWithoutEnd() throws IOException {
        AtomicLong characters = new AtomicLong();
        scanned("<p><a href=" + "x".repeat(100_000) + ">x</p>" + "<p>x".repeat(10_000))
                .sendTo((_, attributes) ->
                        characters.addAndGet(attributes.get("href").length()));
        assertThat(characters).hasValueBetween(100_000, 20_000_000);
    }

    @Test
    void nulIsReplacedInATitleAndAValue() throws IOException {
        checkIsReadAsInATree("<title>a\0b</title>c\0d<a href='e\0f'><textarea>g\0h</textarea>");
    }
}
