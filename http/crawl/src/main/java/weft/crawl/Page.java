package weft.crawl;

import java.io.IOException;
import java.nio.charset.Charset;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weft.crawl.read.PageSource;
import weft.http.url.Url;

/**
 * A stored HTML page.
 *
 * @param url the one that answered, after any redirects
 * @param text the body's text, without markup, as it was stored
 * @param raw the bytes that the server sent, decompressed
 * @param charset the one that {@code raw} was read in
 * @param depth how many links led to it from a seed
 * @param file what the {@link CrawlerBuilder#keeper} called its copy
 */
@SuppressWarnings({"ArrayRecordComponent", "exports"}) // A body is not copied, and JSpecify is optional for users.
public record Page(
        String url,
        int status,
        String title,
        String text,
        byte[] raw,
        String contentType,
        Charset charset,
        int depth,
        Instant fetchedAt,
        @Nullable String file) {
    /** Makes the text afresh from the bytes, with a blank line between paragraphs. That takes about as long as to crawl it. */
    public String extract(TextOption... options) {
        List<TextOption> chosen = List.of(options);
        try {
            return PageSource.ofStored(raw, contentType)
                    .text(
                            Url.tryParse(url).orElseThrow(),
                            chosen.contains(TextOption.MARKDOWN),
                            chosen.contains(TextOption.MAIN));
        } catch (IOException _) {
            return text; // An earlier release may have read what is now over a limit.
        }
    }
}
