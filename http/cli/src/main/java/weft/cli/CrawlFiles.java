package weft.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import weft.crawl.CrawlerBuilder;
import weft.crawl.Page;
import weft.http.url.Url;

/** The options {@code --dir} and {@code --warc} of a crawl, and what they write. An archive is appended to. */
final class CrawlFiles implements AutoCloseable {
    @Option(names = "--dir", paramLabel = "DIR", description = "Also store each page's body in this folder.")
    @Nullable
    Path dir;

    @Option(
            names = "--warc",
            paramLabel = "FILE",
            description = "Add every request and response to this archive. A name in .gz compresses.")
    @Nullable
    Path warc;

    private @Nullable BodyStore bodies;
    private @Nullable OutputFile archiveFile;
    private @Nullable Archive archive;

    /** Finds the mistakes that it can, and changes nothing. Returns how much of the archive is whole. */
    long check(DatabaseOption database) {
        if (String.valueOf(warc).equals("-")) {
            throw Failure.badInput("--warc needs the name of a file");
        }
        database.refuseAs(warc, "the archive");
        try {
            return warc == null || !Files.isRegularFile(warc)
                    ? 0
                    : ArchiveScan.of(warc).wholeSize();
        } catch (IOException e) {
            throw Failure.cannotRead(String.valueOf(warc), e);
        }
    }

    /** The crawler uses them only after {@link #open}. */
    void applyTo(CrawlerBuilder builder) {
        if (dir != null) {
            builder.keeper(this::keep);
        }
        if (warc != null) {
            builder.fetcher(fetcher -> fetcher.wireStep(Objects.requireNonNull(archive)));
        }
    }

    /** Blocks. */
    void open(long wholeSize, Secrets secrets) {
        bodies = dir == null ? null : new BodyStore(dir.toAbsolutePath(), false);
        if (warc != null) {
            archiveFile = OutputFile.open(warc);
            archiveFile.truncate(wholeSize);
            archive = new Archive(archiveFile, warc, secrets);
            archive.start();
        }
    }

    private String keep(Page page) throws IOException {
        BodyStore store = Objects.requireNonNull(bodies);
        try (Spool spool = store.newSpool()) {
            spool.write(page.raw());
            return store.keep(
                    spool,
                    Url.tryParse(page.url()).orElseThrow(),
                    page.contentType(),
                    Digests.hex(Digests.sha256().digest(page.raw())));
        }
    }

    @Override
    public void close() {
        if (archiveFile != null) {
            archiveFile.close();
        }
    }
}
