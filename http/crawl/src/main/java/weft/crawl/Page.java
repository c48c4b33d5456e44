package weft.crawl;

import java.nio.charset.Charset;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A stored HTML page.
 *
 * @param url the one that answered, after any redirects
 * @param text the body's text, without markup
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
        @Nullable String file) {}
