package weft.store.records;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import weft.http.Call;
import weft.http.FetchException;
import weft.http.Reply;
import weft.http.Step;
import weft.store.StoreException;
import weft.store.io.Disk;
import weft.store.warc.ArchiveStep;

/**
 * Notes each row on the disk before a request such as a POST goes out for it, and again once it has its record. So a later
 * run knows which rows may have been sent. The file is {@code RECORDS.sending}, and goes when no row is in doubt.
 */
public final class SendLog implements Step, AutoCloseable {
    private final Path path;
    private final Set<Long> inDoubt = new HashSet<>();
    private final Set<Long> fromEarlierRun;
    private @Nullable FileChannel file;

    public SendLog(Path records, boolean resumes) throws IOException {
        this.path = Path.of(records + ".sending");
        if (resumes && Files.exists(path)) {
            try (Stream<String> lines = Files.lines(path, ISO_8859_1)) {
                lines.filter(line -> line.matches("-?\\d{1,18};"))
                        .map(line -> Long.valueOf(line.replace(";", "")))
                        .forEach(this::apply);
            }
        } else {
            Files.deleteIfExists(path);
        }
        this.fromEarlierRun = Set.copyOf(inDoubt);
    }

    public boolean wasLeftInDoubt(long row) {
        return fromEarlierRun.contains(row);
    }

    /** A row that still waits for its slot cannot have been sent, so it is noted no sooner than that. */
    @Override
    public Reply send(Call call, Rest rest) throws FetchException {
        long row = ArchiveStep.ROW.get();
        call.whenAdmitted(() -> Disk.work(() -> beforeSending(row)));
        return rest.send(call);
    }

    /** Blocks until the note would outlast a power cut. */
    private void beforeSending(long row) {
        try {
            append(List.of(row)).force(false);
        } catch (IOException e) {
            throw StoreException.cannotWrite(path, e);
        }
    }

    /** Blocks. The rows have their records. */
    public synchronized void settle(List<Long> rows) {
        List<Long> notes = inDoubt.isEmpty()
                ? List.of()
                : rows.stream().filter(inDoubt::contains).map(row -> -row).toList();
        try {
            if (!notes.isEmpty()) {
                append(notes);
            }
        } catch (IOException e) {
            throw StoreException.cannotWrite(path, e);
        }
    }

    @Override
    public synchronized void close() {
        IOUtils.closeQuietly(file);
        if (inDoubt.isEmpty()) {
            FileUtils.deleteQuietly(path.toFile());
        }
    }

    /** A note begins a line and ends in a semicolon, so one that was torn is never taken for another. */
    private synchronized FileChannel append(List<Long> notes) throws IOException {
        file = file != null ? file : FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        Channels.newOutputStream(file)
                .write(notes.stream()
                        .map(note -> "\n" + note + ";")
                        .collect(Collectors.joining())
                        .getBytes(ISO_8859_1));
        notes.forEach(this::apply);
        return file;
    }

    private void apply(long note) {
        if (note > 0) {
            inDoubt.add(note);
        } else {
            inDoubt.remove(-note);
        }
    }
}
