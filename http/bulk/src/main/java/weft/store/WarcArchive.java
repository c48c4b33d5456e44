package weft.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import weft.http.FetcherBuilder;
import weft.store.files.RunLock;
import weft.store.io.Disk;
import weft.store.warc.ArchiveScan;
import weft.store.warc.ArchiveStep;

/**
 * A WARC file to which a fetcher appends every request and response, with their secrets hidden. A name in {@code .gz}
 * compresses.
 *
 * {@snippet :
 * FetcherBuilder builder = Fetcher.builder();
 * try (WarcArchive archive = new WarcArchive(Path.of("pages.warc.gz"));
 *         Fetcher http = archive.addTo(builder).build()) {
 *     archive.open(Secrets.of(builder));
 *     http.get("https://example.com/");
 * }
 * }
 */
public final class WarcArchive implements AutoCloseable {
    private final Path path;
    private @Nullable RunLock lock;
    private @Nullable OutputFile file;
    private volatile @Nullable ArchiveStep step;

    /** How much of the file is whole; or -1 until it has been claimed. */
    private long wholeSize = -1;

    /** Touches nothing yet. */
    public WarcArchive(Path path) {
        this.path = path;
    }

    /** Has the fetcher write to this archive, and ask only for codings that WARC tools can decode. */
    public FetcherBuilder addTo(FetcherBuilder fetcher) {
        return ArchiveStep.addTo(fetcher, (call, rest) -> {
            ArchiveStep opened = step;
            if (opened == null) {
                throw StoreException.refused(path + " is not open");
            }
            return opened.send(call, rest);
        });
    }

    /**
     * Locks and checks the file, and changes nothing in it. {@link #open} does this, if it has not been done.
     *
     * @throws StoreException if another run has the file, or it is no archive
     */
    public void claim() {
        if (wholeSize >= 0) {
            return;
        }
        Disk.work(() -> {
            lock = RunLock.on(path);
            try {
                wholeSize = Files.isRegularFile(path) ? ArchiveScan.of(path).wholeSize() : 0;
            } catch (IOException e) {
                throw StoreException.cannotRead(path, e);
            }
        });
    }

    /** Begins to append. A last record that was cut off is dropped. */
    public void open(Secrets secrets) {
        claim();
        Disk.work(() -> {
            OutputFile opened = OutputFile.open(path);
            file = opened;
            opened.truncate(wholeSize);
            ArchiveStep started = new ArchiveStep(opened, path, secrets);
            started.start();
            step = started;
        });
    }

    @Override
    public void close() {
        try (RunLock _ = lock;
                OutputFile _ = file;
                ArchiveStep _ = step) {
            step = null;
        }
    }
}
