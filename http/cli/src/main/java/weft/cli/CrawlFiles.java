package weft.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import weft.cli.report.Failure;
import weft.crawl.Crawler;
import weft.crawl.CrawlerBuilder;
import weft.crawl.Page;
import weft.http.url.Url;
import weft.store.BodyFolder;
import weft.store.Secrets;
import weft.store.StoreException;
import weft.store.WarcArchive;

/** The options {@code --dir} and {@code --warc} of a crawl, and what they write. An archive is appended to. */
final class CrawlFiles implements AutoCloseable {
    @Option(
            names = "--dir",
            paramLabel = "DIR",
            description = "Store each page's body, and the files of --files, in this folder.")
    @Nullable
    Path dir;

    @Option(
            names = "--warc",
            paramLabel = "FILE",
            description =
                    "Add every request and response to this archive, with what each page loads. A name in .gz compresses.")
    @Nullable
    Path warc;

    private @Nullable BodyFolder bodies;
    private @Nullable WarcArchive archive;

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
        if (archive != null && archiveGiven) {
            archive.claim();
        }
    }

    /** The crawler uses them only after {@link #open}. */
    void applyTo(CrawlerBuilder builder) {
        if (dir != null) {
            builder.keeper(dir, new FolderKeeper());
        }
        if (warc != null) {
            archive = new WarcArchive(warc);
            builder.fetcher(archive::addTo).assets();
        } else {
            builder.clear("assets");
        }
    }

    void open(Secrets secrets) {
        bodies = dir == null ? null : new BodyFolder(dir);
        if (archive != null) {
            try {
                archive.claim();
            } catch (StoreException e) {
                throw Failure.of(e)
                        .followedBy("It is an earlier run's archive. Name another with --warc, or pass --clear warc");
            }
            archive.open(secrets);
        }
    }

    private final class FolderKeeper implements Crawler.Keeper {
        @Override
        public String keep(Page page) throws IOException {
            return Objects.requireNonNull(bodies).keep(urlOf(page), page.contentType(), page.raw());
        }

        @Override
        public String replace(Page page, String earlierName, String earlierSha256) throws IOException {
            return Objects.requireNonNull(bodies)
                    .replace(urlOf(page), page.contentType(), page.raw(), earlierName, earlierSha256);
        }

        @Override
        public Crawler.Copy keepFile(String url, String contentType, InputStream body, Optional<Crawler.Copy> earlier)
                throws IOException {
            BodyFolder.Stored stored = Objects.requireNonNull(bodies)
                    .keep(
                            Url.tryParse(url).orElseThrow(),
                            contentType,
                            body,
                            earlier.map(copy -> new BodyFolder.Stored(copy.name(), copy.sha256())));
            return new Crawler.Copy(stored.name(), stored.sha256());
        }

        @Override
        public List<String> missing(List<String> names) {
            return Objects.requireNonNull(bodies).missing(names);
        }

        private static Url urlOf(Page page) {
            return Url.tryParse(page.url()).orElseThrow();
        }
    }

    @Override
    public void close() {
        try (WarcArchive _ = archive;
                BodyFolder _ = bodies) {
            bodies = null;
        }
    }
}
