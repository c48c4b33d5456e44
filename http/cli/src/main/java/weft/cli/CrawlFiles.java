package weft.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import weft.crawl.Crawler;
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

    private @Nullable BodyFolder bodies;
    private @Nullable OutputFile archiveFile;
    private @Nullable WarcArchive archive;
    private @Nullable RunLock lock;

    /** How much of the archive is whole; or -1 until it has been claimed. */
    private long wholeSize = -1;

    /**
     * Finds the mistakes that it can, and changes nothing.
     *
     * @param archiveGiven a kept archive is not looked at yet, since this may only bring seeds to the run that has it
     */
    void check(DatabaseOption database, boolean archiveGiven) {
        if (String.valueOf(warc).equals("-")) {
            throw Failure.badInput("--warc needs the name of a file");
        }
        database.refuseAs(warc, "the archive");
        if (warc != null && archiveGiven) {
            claim(warc);
        }
    }

    /** The crawler uses them only after {@link #open}. */
    void applyTo(CrawlerBuilder builder) {
        if (dir != null) {
            builder.keeper(dir, new FolderKeeper());
        }
        if (warc != null) {
            builder.fetcher(fetcher -> fetcher.wireStep(
                    (call, rest) -> Objects.requireNonNull(archive).send(call, rest)));
        }
    }

    /** Blocks. */
    void open(Secrets secrets) {
        bodies = dir == null ? null : new BodyFolder(dir.toAbsolutePath(), false);
        if (warc != null) {
            if (wholeSize < 0) {
                claimKept(warc);
            }
            archiveFile = OutputFile.open(warc);
            archiveFile.truncate(wholeSize);
            archive = new WarcArchive(archiveFile, warc, secrets);
            archive.start();
        }
    }

    private void claim(Path file) {
        lock = RunLock.on(file);
        try {
            wholeSize = Files.isRegularFile(file) ? ArchiveScan.of(file).wholeSize() : 0;
        } catch (IOException e) {
            throw Failure.cannotRead(file, e);
        }
    }

    private void claimKept(Path file) {
        try {
            claim(file);
        } catch (Failure e) {
            throw e.followedBy("It is an earlier run's archive. Name another with --warc, or pass --clear warc");
        }
    }

    private final class FolderKeeper implements Crawler.Keeper {
        @Override
        public String keep(Page page) throws IOException {
            return store(page, null);
        }

        @Override
        public String replace(Page page, String earlierName, String earlierSha256) throws IOException {
            return store(page, new BodyFolder.Copy(earlierName, earlierSha256));
        }

        @Override
        public List<String> missing(List<String> names) {
            BodyFolder store = Objects.requireNonNull(bodies);
            return Disk.work(
                    () -> names.stream().filter(name -> !store.has(name)).toList());
        }

        private String store(Page page, BodyFolder.@Nullable Copy earlier) throws IOException {
            BodyFolder store = Objects.requireNonNull(bodies);
            Url url = Url.tryParse(page.url()).orElseThrow();
            String sha256 = Digests.hex(Digests.sha256().digest(page.raw()));
            try (Spool spool = store.newSpool()) {
                spool.write(page.raw());
                return earlier == null
                        ? store.keep(spool, url, page.contentType(), sha256)
                        : store.replace(spool, url, page.contentType(), sha256, earlier);
            }
        }
    }

    @Override
    public void close() throws IOException {
        try (RunLock _ = lock) {
            if (archiveFile != null) {
                archiveFile.close();
            }
        }
    }
}
