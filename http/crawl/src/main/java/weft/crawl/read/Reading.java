package weft.crawl.read;

import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a body holds. A sitemap or a feed has only links. */
public record Reading(@Nullable Html html, List<Link> links, Fingerprint fingerprint) {
    /** With noindex, the page asks not to be stored. */
    public record Html(String title, String text, Charset charset, boolean noindex) {}
}
