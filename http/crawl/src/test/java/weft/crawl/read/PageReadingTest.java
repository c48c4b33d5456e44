package weft.crawl.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static weft.crawl.read.Bodies.links;
import static weft.crawl.read.Bodies.read;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PageReadingTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', emptyValue = "", textBlock = """
            <A HREF=a>1</A><area href='b#x'><a href="b#y"><a href=mailto:a@b><a name=c>     | /dir/a /dir/b
            <a href="?a=1&copy=2&amp;b=&lt;">                                               | /dir/page?a=1&copy=2&b=%3C
            <a href="?&notit;&#x41&#65;&lt &bogus;">                                        | /dir/page?&notit;AA%3C%20&bogus;
            <a href=a></a><base target=_top><base href=/one/><base href=/two/>              | /one/a
            <template><base href=/no/><a href=no></a></template><a href=a>                  | /dir/a
            <div><template shadowrootmode=open><a href=a></a></template></div>              | /dir/a
            <svg><base href="/no/"/><a xlink:href="a"/><a href="b" xlink:href="no"/></svg>  | /dir/a /dir/b
            <math><a href=no></a></math><svg><foreignObject><iframe src=a></iframe>         | /dir/a
            <base href="javascript:x"><a href=a>                                            | /dir/a
            <base href="http://[bad"><a href=a>                                             | /dir/a
            <base href="ftp://x/"><a href=no></a><a href=http://site.test/a>                | /a
            <noscript><a href=a></a></noscript>                                             | /dir/a
            <script>"<a href=no>"</script><textarea><a href=no></textarea><!--<a href=no>--> | ``
            <!--><a href=a></a><script/><a href=no>                                         | /dir/a
            <base href=/b/><iframe src=no srcdoc="<a href=&quot;a&quot;>"></iframe>         | /b/a
            <iframe src=""></iframe><iframe src=a><a href=no></iframe>                      | /dir/a
            <link rel="x NEXT" href=a><link rel=stylesheet href=no><link rel=sitemap href=b> | /dir/a /dir/b
            <meta http-equiv=Refresh content="0;URL='a'b"><base href=/late/>                | /dir/a
            <meta http-equiv=refresh content="1.5, it's">                                   | /dir/it's
            <meta http-equiv=refresh content="0 url = a;b">                                 | /dir/a;b
            <meta http-equiv=refresh content="0;urls">                                      | /dir/urls
            <meta http-equiv=refresh content="url=no"><meta http-equiv=refresh content="5;"> | ``
            """)
    void linksAreThoseOfABrowser(String html, String expected) throws IOException {
        assertThat(links(read("text/html", html))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"application/xhtml+xml", "application/xml"})
    void xhtmlIsReadAsXml(String type) throws IOException {
        Reading reading = read(type, """
                <?xml version="1.0"?><!DOCTYPE html [<!ENTITY to "/dtd">]>
                <html xmlns="http://www.w3.org/1999/xhtml" xmlns:h="http://www.w3.org/1999/xhtml">
                <head><title/><script src="x"/><style>p {}</style></head>
                <body><p>caf&eacute; <![CDATA[<a href="no">]]></p><h:a href="a"/><a href="&to;"/><A href="no"/>
                <a xmlns="urn:other" href="no"/><template><a href="no"/></template>
                <svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink"><a x:href="b"/></svg>
                </body></html>""");
        assertThat(links(reading)).isEqualTo("/dir/a /dtd /dir/b");
        assertThat(reading.html()).isEqualTo(new Reading.Html("", "café <a href=\"no\">", UTF_8, false));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                    | <!DOCTYPE html><p> | true
            unknown/unknown       | <p>                | true
            */*                   | <html lang=en>     | true
            text/plain, text/html | words              | true
            application/xhtml+xml | <html><p>          | true
            text/html, text/plain | <html>             | false
            ''                    | <paper>            | false
            application/xml       | <html>             | false
            """)
    void onlyAnUnknownTypeIsSniffed(String type, String body, boolean isPage) throws IOException {
        assertThat(Bodies.tryRead(Map.of("content-type", List.of(type)), body.getBytes(UTF_8), Link.Kind.PLAIN) != null)
                .isEqualTo(isPage);
    }

    @Test
    void onlyTheQueryIsInThePagesEncoding() throws IOException {
        assertThat(links(read("text/html", "<a href='é?é&#20013;'>".getBytes(ISO_8859_1), Link.Kind.PLAIN)))
                .isEqualTo("/dir/%C3%A9?%E9%26%2320013%3B");
    }

    /** Databases hold these numbers. */
    @Test
    void fingerprintIsThatOfEarlierReleases() throws IOException {
        String html = "<html lang=de><title>A &amp; b</title><script>no</script><h1>3 März 2026</h1>one<b>word</b>"
                + "<br>x&nbsp;7 &#x2014;&#150;&copy &gt;<ul><li>a<li>b</ul><img src=p1.png><pre>c  d</pre><button>e</button>f";
        assertThat(read("text/html", html).fingerprint())
                .isEqualTo(new Fingerprint(-1694989631677483674L, -1367587552467241999L));
    }

    private static String anchors(int count) {
        return IntStream.range(0, count).mapToObj(n -> "<a href=" + n + ">").collect(Collectors.joining());
    }

    @Test
    void linksPastTheLimitAreCounted() throws IOException {
        Reading reading = read("text/html", anchors(100_007) + "<a href=0><a href=mailto:x>");
        assertThat(reading.links()).hasSize(100_000);
        assertThat(requireNonNull(reading.linksLeftOut()).count()).isEqualTo(7);
        assertThat(reading.linksLeftOut().first().path()).isEqualTo("/dir/100000");
    }

    @Test
    void longBaseCannotMultiplyAPage() throws IOException {
        Reading reading = read("text/html", "<base href=/" + "b".repeat(7000) + "/>" + anchors(20_000));
        assertThat(reading.links()).hasSizeBetween(1000, 10_000_000 / 7000);
        assertThat(reading.links().size()
                        + requireNonNull(reading.linksLeftOut()).count())
                .isEqualTo(20_000);
    }

    @Test
    void formattingThatReopensInEveryParagraphHidesNoLink() throws IOException {
        String html = "<p><b a b c d><i a b c d><u a b c d><s a b c d>" + "<p>x".repeat(20_000) + "<a href=/end>";

        assertThat(links(read("text/html", html))).isEqualTo("/end");
    }

    @Test
    void noTagSoupThrows() throws IOException {
        String[] pieces =
                ("< > </ /> <!-- --> <![CDATA[ ]]> <? <!ENTITY \" ' = & &#x110000; &e; &#0; \0 𠮷 <a <svg> <table> "
                                + "<template> </template> <title> </title> <script> <base <iframe href= srcdoc= xmlns= xmlns:a= "
                                + "a:href= xml:base= <url> </url> <loc> </loc> <item> <link <frameset> http://a/ ?é")
                        .split(" ", -1);
        Random random = new Random(1);
        for (int i = 0; i < 1000; i++) {
            String soup = random.ints(40, 0, pieces.length)
                    .mapToObj(n -> pieces[n] + (random.nextBoolean() ? " " : ""))
                    .collect(Collectors.joining());
            for (String start :
                    List.of("<p>", "<table><b>", "<html xmlns='http://www.w3.org/1999/xhtml'>", "<urlset>")) {
                assertThat(read("application/xhtml+xml", start + soup).linksLeftOut())
                        .as(soup)
                        .isNull();
            }
        }
    }
}
