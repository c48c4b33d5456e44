package weft.crawl.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.crawl.read.Bodies.gzip;
import static weft.crawl.read.Bodies.links;
import static weft.crawl.read.Bodies.read;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weft.http.FetchException;

class FeedReadingTest {
    private static final String SITEMAP = "<urlset><url><loc>/é</loc></url></urlset>";

    @Test
    void sitemapGivesItsOwnLocsOnly() throws IOException {
        assertThat(links(read("text/xml", """
                <!DOCTYPE s:urlset [ <!-- it's > --> <!ENTITY dir "/d&#47;"> <!ENTITY file SYSTEM "file:///none"> ]>
                <s:urlset xmlns:s="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:image="urn:image">
                <s:url><image:loc>/no</image:loc><xhtml:link rel="alternate" href="/no"/><s:loc> /a </s:loc></s:url>
                <s:url><image:image><image:loc>/no</image:loc></image:image></s:url>
                <s:url><s:loc>/b?x=1&copy=2&amp;y=&#x33;</s:loc>
                <s:url><s:loc><![CDATA[/c?&amp;]]></s:loc></s:url><!-- <s:url><s:loc>/no</s:loc></s:url> -->
                <s:url><s:loc>&dir;e&file;</s:loc></s:url>
                </s:urlset>"""))).isEqualTo("/a /b?x=1&copy=2&y=3 /c?&amp; /d/e&file;");
    }

    @Test
    void atomLinksFollowXmlBase() throws IOException {
        assertThat(links(read("application/atom+xml", """
                <feed xmlns="http://www.w3.org/2005/Atom" xml:base="/blog/"><link href="no"/>
                <entry xml:base="2026/"><link rel="edit" href="no"/><link href="a"/><link rel="alternate" xml:base="de/" href="a"/>
                <source><link href="no"/></source></entry>
                <entry><id>http://site.test/no</id><link href="b"/></entry></feed>"""))).isEqualTo("/blog/2026/a /blog/2026/de/a /blog/b");
    }

    @Test
    void rssFallsBackOnAGuidThatIsAPermalink() throws IOException {
        assertThat(links(read("application/rss+xml", """
                <rss xmlns:atom="http://www.w3.org/2005/Atom"><channel><link>/no</link><image><url>/no</url></image>
                <item><atom:link href="/no"/><guid>http://site.test/no</guid><link>/a</link></item>
                <item><guid>http://site.test/b</guid></item><item><guid>17</guid></item>
                <item><guid isPermaLink="false">http://site.test/no</guid><media:link>/no</media:link></item>
                <item><atom:link href="/c"/></item></channel></rss>"""))).isEqualTo("/a /b /c");
        assertThat(links(read("application/rdf+xml", """
                <rdf:RDF xmlns:rdf="urn:rdf" xmlns="http://purl.org/rss/1.0/"><item><link>/a</link></item></rdf:RDF>"""))).isEqualTo("/a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"binary/octet-stream", "text/html", "text/plain; charset=koi8-r", "image/png", ""})
    void listIsReadWhateverItsTypeAndEncoding(String type) throws IOException {
        byte[][] bodies = {
            SITEMAP.getBytes(UTF_8),
            SITEMAP.getBytes(UTF_16),
            ("\n<?xml version='1.0' encoding='ISO-8859-1'?>" + SITEMAP).getBytes(ISO_8859_1),
            ("<!--" + " ".repeat(5000) + "-->" + SITEMAP).getBytes(UTF_8),
            "\uFEFFhttp://site.test/é\r\nnot one\n".getBytes(UTF_8)
        };
        for (byte[] body : bodies) {
            assertThat(links(read(type, body, Link.Kind.LIST))).isEqualTo("/%C3%A9");
            assertThat(links(read(type, gzip(body), Link.Kind.LIST))).isEqualTo("/%C3%A9");
        }
    }

    @Test
    void manyEmptyGzipMembersAreNothing() throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        byte[] empty = gzip(new byte[0]);
        for (int i = 0; i < 20_000; i++) {
            body.write(empty);
        }
        body.write(gzip(SITEMAP.getBytes(UTF_8)));
        assertThat(links(read("", body.toByteArray(), Link.Kind.LIST))).isEqualTo("/%C3%A9");
    }

    @Test
    void whatExpandsPastTheLimitsIsRefused() throws IOException {
        byte[] zipped = gzip(("<urlset>" + " ".repeat(Format.LARGEST_FEED)).getBytes(UTF_8));
        assertThatThrownBy(() -> read("", zipped, Link.Kind.LIST))
                .isInstanceOf(FetchException.class)
                .hasMessageContaining("50 MiB");
        assertThatThrownBy(() -> read("text/xml", "<!DOCTYPE a [<!ENTITY a '&a;&a;'>]><urlset>&a;"))
                .isInstanceOf(FetchException.class)
                .hasMessageContaining("entities");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2026                            | 2026-01-01T00:00:00Z
            2026-03-04                      | 2026-03-04T00:00:00Z
            2026-03-04T05:06+01:00          | 2026-03-04T04:06:00Z
            2026-03-04T05:06:07.25Z         | 2026-03-04T05:06:07.250Z
            2026-03-04 05:06:07             | 2026-03-04T05:06:07Z
            Wed, 04 Mar 2026 05:06:07 -0130 | 2026-03-04T06:36:07Z
            4 Mar 26 05:06 EST              | 2026-03-04T10:06:00Z
            2026-02-30                      | 1970-01-01T00:00:00Z
            yesterday                       | 1970-01-01T00:00:00Z
            """)
    void entriesAreDated(String date, Instant expected) throws IOException {
        assertThat(read("text/xml", "<urlset><url><loc>/a</loc><lastmod>" + date + "</lastmod></url></urlset>")
                        .links())
                .extracting(Link::changedAt)
                .containsExactly(expected.toEpochMilli());
    }
}
