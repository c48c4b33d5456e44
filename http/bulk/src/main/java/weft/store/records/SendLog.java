package weft.store.records;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import weft.http.Call;
import weft.http.FetchException;
import weft.http.Reply;
import weft.http.Step;
import weft.lists.Row;
import weft.store.StoreException;
import weft.store.files.CurrentRow;
import weft.store.io.Disk;
import weft.store.secrets.ShownRows;

/**
 * Notes each row on the disk before a request such as a POST goes out for it, and again once it has its record. So a later
 * run knows which rows may have been sent. The file is {@code RECORDS.sending}, and goes when no row is in doubt.
 */
public final class SendLog implements Step, AutoCloseable {

    /** A note begins a line and ends in a semicolon, so one that was torn is never taken for another. */
    private static final Pattern NOTE = Pattern.compile("(\\d{1,18}) (?:done|(-?\\d{1,10}));");

    private final Path path;
    private final ShownRows shown;
    /** Each row's number, with its {@linkplain ListCheck#hashOf hash}. */
    private final Map<Long, Integer> inDoubt;

    private final Set<Long> fromEarlierRun;
    private @Nullable FileChannel file;

    public SendLog(Path records, boolean resumes, ShownRows shown) throws IOException {
        this.shown = shown;
        this.path = beside(records);
        if (!resumes) {
            Files.deleteIfExists(path);
        }
        this.inDoubt = leftInDoubt(records);
        this.fromEarlierRun = Set.copyOf(inDoubt.keySet());
    }

    /** Changes nothing. */
    static Map<Long, Integer> leftInDoubt(Path records) throws IOException {
        Map<Long, Integer> rows = new HashMap<>();
        try (Stream<String> lines =
                Files.exists(beside(records)) ? Files.lines(beside(records), ISO_8859_1) : Stream.empty()) {
            lines.map(NOTE::matcher)
                    .filter(Matcher::matches)
                    .forEach(note -> rows.compute(
                            Long.valueOf(note.group(1)),
                            (_, _) -> note.group(2) == null ? null : Integer.valueOf(note.group(2))));
        }
        return rows;
    }

    public boolean wasLeftInDoubt(long row) {
        return fromEarlierRun.contains(row);
    }

    /** A row that still waits for its slot cannot have been sent, so it is noted no sooner than that. */
    @Override
    public Reply send(Call call, Rest rest) throws FetchException {
        Row row = CurrentRow.get().orElseThrow();
        call.whenAdmitted(() -> Disk.work(() -> beforeSending(row)));
        return rest.send(call);
    }

    /** Blocks until the note would outlast a power cut. */
    private void beforeSending(Row row) {
        try {
            noteInDoubt(row).force(false);
        } catch (IOException e) {
            throw StoreException.cannotWrite(path, e);
        }
    }

    /** Blocks. The rows have their records. */
    public synchronized void settle(List<Long> rows) {
        List<Long> settled = inDoubt.isEmpty()
                ? List.of()
                : rows.stream().filter(inDoubt::containsKey).toList();
        try {
            if (!settled.isEmpty()) {
                append(settled.stream().map(row -> "\n" + row + " done;").collect(Collectors.joining()));
                settled.forEach(inDoubt::remove);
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

    @GuardedBy("this")
    private FileChannel append(String notes) throws IOException {
        file = file != null ? file : FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        Channels.newOutputStream(file).write(notes.getBytes(ISO_8859_1));
        return file;
    }

    private synchronized FileChannel noteInDoubt(Row row) throws IOException {
        int hash = ListCheck.hashOf(shown.of(row));
        inDoubt.put(row.number(), hash);
        return append("\n" + row.number() + " " + hash + ";");
    }

    private static Path beside(Path records) {
        return Path.of(records + ".sending");
    }
}
