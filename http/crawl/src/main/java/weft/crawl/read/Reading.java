package weft.crawl.read;

import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weft.http.url.Url;

/**
 * What a body holds. A sitemap or a feed has only links.
 *
 * @param linksLeftOut null unless the body has more links than the limit
 * @param canonical the URL that a page names as its own
 * @param content what a page's fingerprint is made of: its title, its text and the addresses of its media
 * @param digest a hash of a page's title, text, media and links, and not of its markup or timings. Databases hold it
 */
public record Reading(
        @Nullable Html html,
        List<Link> links,
        @Nullable LeftOut linksLeftOut,
        Fingerprint fingerprint,
        @Nullable Url canonical,
        List<String> content,
        long digest) {
    Reading(@Nullable Html html, List<Link> links, @Nullable LeftOut linksLeftOut, Fingerprint fingerprint) {
        this(html, links, linksLeftOut, fingerprint, null, List.of(), 0);
    }

    /** With noindex, the page asks not to be stored. */
    public record Html(String title, String text, Charset charset, boolean noindex) {}

    /** The links that came after the limit was reached. */
    public record LeftOut(int count, Url first) {}
}
