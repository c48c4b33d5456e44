package weft.crawl.read;

import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weft.http.url.Url;

/**
 * What a body holds. A sitemap or a feed has only links.
 *
 * @param linksLeftOut null unless the body has more links than the limit
 */
public record Reading(
        @Nullable Html html, List<Link> links, @Nullable LeftOut linksLeftOut, Fingerprint fingerprint) {
    /** With noindex, the page asks not to be stored. */
    public record Html(String title, String text, Charset charset, boolean noindex) {}

    /** The links that came after the limit was reached. */
    public record LeftOut(int count, Url first) {}
}
