package weft.crawl.db;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import weft.crawl.Page;
import weft.crawl.sql.Compression;

/** A page that is ready to be written. Its text and bytes are compressed already, since writers take turns. */
@SuppressWarnings("ArrayRecordComponent") // A body is not copied.
public record PageRow(
        String url,
        int status,
        int depth,
        Instant fetchedAt,
        String contentType,
        String charset,
        @Nullable String file,
        String title,
        int bytes,
        byte[] textZstd,
        byte[] rawZstd) {
    /** It takes about 3 ms for each megabyte, so a tasklet should offload it. */
    public static PageRow of(Page page) {
        return new PageRow(
                page.url(),
                page.status(),
                page.depth(),
                page.fetchedAt(),
                page.contentType(),
                page.charset().name(),
                page.file(),
                page.title(),
                page.raw().length,
                Compression.compress(page.text()),
                Compression.compress(page.raw()));
    }

    /** Roughly how many bytes it holds, with a driver's copy. */
    long weight() {
        return 2L * rawZstd.length + 2L * textZstd.length + 3L * title.length();
    }
}
