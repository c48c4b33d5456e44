package weft.cli;

import java.io.BufferedOutputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import org.netpreserve.jwarc.MessageVersion;
import org.netpreserve.jwarc.WarcCompression;
import org.netpreserve.jwarc.WarcWriter;
import org.netpreserve.jwarc.Warcinfo;
import weft.http.Call;
import weft.http.FetchException;
import weft.http.Reply;
import weft.http.Step;
import weft.sync.Mutex;

/** The step behind {@code --warc}. It copies each reply as it is read, and appends it with its request when it closes. */
final class WarcArchive implements Step {
    /** The number of the row that the tasklet is fetching. */
    static final ScopedValue<Long> ROW = ScopedValue.newInstance();

    /** What warcio decodes without extras, and so pywb, which reads archives with it. */
    static final String READABLE_CODINGS = "gzip, deflate";

    private final OutputFile file;
    private final Path spoolFolder;
    private final Secrets secrets;
    /** On the hub, so that those who wait for a long record hold no pool thread. */
    private final Mutex turn = new Mutex();

    private final WarcCompression compression;
    private @Nullable WarcWriter writer;
    private OutputStream buffered = OutputStream.nullOutputStream();
    private @Nullable Failure failure;

    WarcArchive(OutputFile file, Path path, Secrets secrets) {
        this.file = file;
        this.secrets = secrets;
        this.compression = path.toString().endsWith(".gz") ? WarcCompression.GZIP : WarcCompression.NONE;
        this.spoolFolder = Files.isRegularFile(path)
                ? Objects.requireNonNull(path.toAbsolutePath().getParent())
                : Path.of(System.getProperty("java.io.tmpdir"));
    }

    void start() {
        Warcinfo info = new Warcinfo.Builder()
                .version(MessageVersion.WARC_1_1)
                .fields(Map.of("software", List.of("Weft/0.1")))
                .build();
        append(records -> {
            PartialFiles.sweep(spoolFolder);
            records.write(info);
        });
    }

    @Override
    public Reply send(Call call, Rest rest) throws FetchException {
        Reply reply = rest.send(call);
        Capture capture = new Capture(call, reply, new Spool(spoolFolder), secrets, ROW.orElse(0L));
        return reply.withBody(capture, () -> {
            try {
                if (capture.finish()) {
                    try (var _ = turn.lock()) {
                        Disk.work(() -> append(capture::writeTo));
                    }
                }
            } finally {
                capture.discard();
            }
        });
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
        } catch (Failure e) {
            failure = e;
            throw e;
        }
    }
}
