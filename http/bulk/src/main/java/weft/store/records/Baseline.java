package weft.store.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import weft.lists.Row;
import weft.store.OutputFile;
import weft.store.StoreException;
import weft.store.io.Digests;
import weft.store.io.Disk;
import weft.store.secrets.HiddenValues;
import weft.store.secrets.ShownRows;

/**
 * The records that a refresh compares with, found by their rows' URLs and not by their numbers. While it is under way they
 * are in {@code RECORDS.earlier}, and afterwards in {@code RECORDS.previous}.
 */
public final class Baseline implements AutoCloseable {
    /** Where a record's line is. */
    private record Place(long start, int length) {}

    private final FileChannel file;
    private final Function<Row, String> nameOf;
    private final Map<Long, Place> places = new HashMap<>();
    private final Set<Long> unlisted = new HashSet<>();

    private Baseline(Path path, Function<Row, String> nameOf) throws IOException {
        this.file = FileChannel.open(path);
        this.nameOf = nameOf;
    }

    public static Path underWay(Path records) {
        return Path.of(records + ".earlier");
    }

    public static Path finished(Path records) {
        return Path.of(records + ".previous");
    }

    /** Sets the records aside. Those of a refresh that was cut off are added to the ones that it had set aside. */
    public static void begin(Path records) throws IOException {
        RecordFile current = new RecordFile(records);
        long whole = current.scan((_, _) -> {});
        try (OutputFile torn = OutputFile.open(records)) {
            torn.truncate(whole);
        }
        current.merge();
        if (!Files.exists(underWay(records))) {
            Files.move(records.toRealPath(), underWay(records));
            return;
        }
        try (OutputFile earlier = OutputFile.open(underWay(records))) {
            earlier.truncate(new RecordFile(underWay(records)).scan((_, _) -> {}));
            earlier.append(out -> Files.copy(records, out));
        }
        Files.delete(records.toRealPath());
    }

    /** {@code nameOf} gives a row's file name, if the list has them, since that tells apart two rows with one URL. */
    public static Baseline load(Path path, Function<Row, String> nameOf) throws IOException {
        Baseline baseline = new Baseline(path, nameOf);
        try {
            new RecordFile(path)
                    .scanWithPlaces((stored, start, length) -> baseline.places.put(
                            baseline.keyOf(ShownRows.withoutOtherSecrets(stored.row()), stored.inputCheck()),
                            new Place(start, length)));
            baseline.unlisted.addAll(baseline.places.keySet());
            return baseline;
        } catch (Throwable failed) {
            baseline.close();
            throw failed;
        }
    }

    public void noteListed(Row row) {
        unlisted.remove(keyOf(row));
    }

    /** How many of its rows have not been seen in the list. */
    public int unlisted() {
        return unlisted.size();
    }

    @Nullable
    public JsonTree recordOf(Row row) {
        Place place = places.get(keyOf(row));
        try {
            return place == null ? null : Disk.work(() -> read(place));
        } catch (IOException e) {
            throw StoreException.cannotRead("the earlier records", e);
        }
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(file);
    }

    private JsonTree read(Place place) throws IOException {
        ByteBuffer line = ByteBuffer.allocate(place.length);
        while (line.hasRemaining()) {
            if (file.read(line, place.start + line.position()) < 0) {
                throw new EOFException("they have been cut short");
            }
        }
        return JsonTree.parse(new String(line.array(), UTF_8));
    }

    private long keyOf(Row row) {
        return keyOf(ShownRows.of(row), HiddenValues.digestsOf(row.input()));
    }

    private long keyOf(Row shown, long inputCheck) {
        return Digests.key(shown.url() + "\0" + inputCheck + "\0" + nameOf.apply(shown));
    }
}
