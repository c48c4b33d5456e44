package weft.store.warc;

import java.io.BufferedOutputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import org.netpreserve.jwarc.MessageVersion;
import org.netpreserve.jwarc.WarcCompression;
import org.netpreserve.jwarc.WarcWriter;
import org.netpreserve.jwarc.Warcinfo;
import weft.http.Call;
import weft.http.FetchException;
import weft.http.FetcherBuilder;
import weft.http.Reply;
import weft.http.Step;
import weft.store.OutputFile;
import weft.store.Secrets;
import weft.store.StoreException;
import weft.store.files.PartialFiles;
import weft.store.files.Spool;
import weft.store.io.Disk;

/** The step that writes a WARC file. It copies each reply as it is read, and appends it with its request when it closes. */
public final class ArchiveStep implements Step, AutoCloseable {
    /** The number of the row that the tasklet is fetching. */
    public static final ScopedValue<Long> ROW = ScopedValue.newInstance();

    /** What warcio decodes without extras, and so pywb, which reads archives with it. */
    private static final String READABLE_CODINGS = "gzip, deflate";

    private final OutputFile file;
    private final PartialFiles partials;
    private final Secrets secrets;
    /** Taken before the offload, so that those who wait for a long record hold no pool thread. */
    private final Lock turn = new ReentrantLock();

    private final WarcCompression compression;
    private @Nullable WarcWriter writer;
    private OutputStream buffered = OutputStream.nullOutputStream();
    private @Nullable StoreException failure;

    public ArchiveStep(OutputFile file, Path path, Secrets secrets) {
        this.file = file;
        this.secrets = secrets;
        this.compression = path.toString().endsWith(".gz") ? WarcCompression.GZIP : WarcCompression.NONE;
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
        append(records -> {
            partials.sweep();
            records.write(info);
        });
    }

    @Override
    public Reply send(Call call, Rest rest) throws FetchException {
        Reply reply = rest.send(call);
        Capture capture = new Capture(call, reply, new Spool(partials), secrets, ROW.orElse(0L));
        return reply.withBody(capture, () -> {
            try {
                if (capture.finish()) {
                    turn.lock();
                    try {
                        Disk.work(() -> append(capture::writeTo));
                    } finally {
                        turn.unlock();
                    }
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

    /** After a failure the compressor is in mid-record, so nothing more is written. */
    private void append(IOConsumer<WarcWriter> records) {
        if (failure != null) {
            throw failure;
        }
        try {
            file.append(out -> {
                if (writer == null) {
                    buffered = new BufferedOutputStream(out, 1 << 16);
                    writer = new WarcWriter(Channels.newChannel(buffered), compression);
                }
                records.accept(writer);
                buffered.flush();
            });
        } catch (StoreException e) {
            failure = e;
            throw e;
        }
    }
}
