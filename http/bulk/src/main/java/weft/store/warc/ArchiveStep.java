package weft.store.warc;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.netpreserve.jwarc.MessageVersion;
import org.netpreserve.jwarc.Warcinfo;
import weft.http.Call;
import weft.http.FetchException;
import weft.http.FetcherBuilder;
import weft.http.Reply;
import weft.http.Step;
import weft.lists.Row;
import weft.store.OutputFile;
import weft.store.Secrets;
import weft.store.StoreException;
import weft.store.files.CurrentRow;
import weft.store.files.PartialFiles;
import weft.store.files.Spool;
import weft.store.io.Disk;

/** The step that writes a WARC file. It copies each reply as it is read, and appends it with its request when it closes. */
public final class ArchiveStep implements Step, AutoCloseable {

    /** What warcio decodes without extras, and so pywb, which reads archives with it. */
    private static final String READABLE_CODINGS = "gzip, deflate";

    private final OutputFile file;
    private final PartialFiles partials;
    private final Secrets secrets;
    /** Taken before the offload, so that those who wait for a long record hold no pool thread. */
    private final Lock turn = new ReentrantLock();

    private final RecordEncoder encoder;
    /** Those that are too long for memory, and have the file or wait for it. */
    private final AtomicInteger longRecords = new AtomicInteger();

    private @Nullable StoreException failure;

    public ArchiveStep(OutputFile file, Path path, Secrets secrets) {
        this.file = file;
        this.secrets = secrets;
        this.encoder = new RecordEncoder(path.toString().endsWith(".gz"));
        this.partials = new PartialFiles(
                Files.isRegularFile(path)
                        ? Objects.requireNonNull(path.toAbsolutePath().getParent())
                        : Path.of(System.getProperty("java.io.tmpdir")));
    }

    public static FetcherBuilder addTo(FetcherBuilder fetcher, Step archiving) {
        return fetcher.acceptEncoding(READABLE_CODINGS).wireStep(archiving);
    }

    public void start() {
        Warcinfo info = new Warcinfo.Builder()
                .version(MessageVersion.WARC_1_1)
                .fields(Map.of("software", List.of("Weft/0.1")))
                .build();
        append(out -> {
            partials.sweep();
            encoder.write(info, false, out);
        });
    }

    @Override
    public Reply send(Call call, Rest rest) throws FetchException {
        Reply reply = rest.send(call);
        if (call.request().headers().containsKey("if-range")) { // The rest of a body whose capture is under way.
            return reply;
        }
        Capture capture = new Capture(
                call,
                reply,
                new Spool(partials),
                secrets,
                CurrentRow.get().map(Row::number).orElse(0L));
        return reply.withBody(capture, () -> {
            try {
                if (capture.finish()) {
                    store(capture);
                }
            } finally {
                capture.discard();
            }
        });
    }

    /** The file is its opener's to close. */
    @Override
    public void close() {
        partials.close();
    }

    /** Records that are in memory are compressed side by side, and then appended in one write each. */
    private void store(Capture capture) {
        if (!capture.isInMemory()) {
            longRecords.incrementAndGet();
            try {
                storeInTurn(capture);
            } finally {
                longRecords.decrementAndGet();
            }
        } else if (longRecords.get() > 0) {
            storeInTurn(capture);
        } else {
            Disk.work(() -> append(encoded(capture)::writeTo));
        }
    }

    private void storeInTurn(Capture capture) {
        turn.lock();
        try {
            Disk.work(() -> append(out -> {
                OutputStream buffered = new BufferedOutputStream(out, 1 << 16);
                capture.writeTo(encoder, buffered);
                buffered.flush();
            }));
        } finally {
            turn.unlock();
        }
    }

    private ByteArrayOutputStream encoded(Capture capture) {
        try {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream(16 * 1024);
            capture.writeTo(encoder, bytes);
            return bytes;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** After one failure nothing more is written. */
    private synchronized void append(OutputFile.Piece records) {
        if (failure != null) {
            throw failure;
        }
        try {
            file.append(records);
        } catch (StoreException e) {
            failure = e;
            throw e;
        }
    }
}
