package weft.store.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import weft.lists.Row;
import weft.store.OutputFile;
import weft.store.RowStatus;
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
    /** A row's record. It is {@code unreported} if its refresh was cut off, so that nobody has seen its change. */
    public record Earlier(JsonTree record, boolean unreported) {}

    /** Where a record's line is. */
    private record Place(FileChannel file, long start, int length, long key, boolean unreported) {}

    private final List<FileChannel> files = new ArrayList<>();
    private final Function<Row, String> nameOf;
    private final Map<Long, Place> places = new HashMap<>();
    private final Set<Long> unlisted = new HashSet<>();

    private Baseline(Function<Row, String> nameOf) {
        this.nameOf = nameOf;
    }

    public static Path underWay(Path records) {
        return Path.of(records + ".earlier");
    }

    /** The records of a refresh that was cut off, and cannot go on since its list has changed. They say what the files hold now. */
    public static Path cutOff(Path records) {
        return Path.of(records + ".cut-off");
    }

    public static Path finished(Path records) {
        return Path.of(records + ".previous");
    }

    /** Sets the records aside. */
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
        try (OutputFile aside = OutputFile.open(cutOff(records))) {
            aside.truncate(new RecordFile(cutOff(records)).scan((_, _) -> {}));
            aside.append(out -> Files.copy(records, out));
        }
        Files.delete(records.toRealPath());
    }

    /**
     * {@code nameOf} gives a row's file name, if the list has them. That tells apart two rows with one URL, and finds a
     * file whose URL has changed.
     */
    public static Baseline load(Path path, Path cutOff, Function<Row, String> nameOf) throws IOException {
        Baseline baseline = new Baseline(nameOf);
        try {
            baseline.add(path, false);
            if (Files.exists(cutOff)) {
                baseline.add(cutOff, true);
            }
            return baseline;
        } catch (Throwable failed) {
            baseline.close();
            throw failed;
        }
    }

    public void noteListed(Row row) {
        Optional.ofNullable(placeOf(row)).ifPresent(place -> unlisted.remove(place.key));
    }

    /** How many of its rows have not been seen in the list. */
    public int unlisted() {
        return unlisted.size();
    }

    public @Nullable Earlier recordOf(Row row) {
        Place place = placeOf(row);
        try {
            return place == null ? null : new Earlier(Disk.work(() -> read(place)), place.unreported);
        } catch (IOException e) {
            throw StoreException.cannotRead("the earlier records", e);
        }
    }

    @Override
    public void close() {
        files.forEach(IOUtils::closeQuietly);
    }

    private void add(Path path, boolean unreported) throws IOException {
        FileChannel file = FileChannel.open(path);
        files.add(file);
        new RecordFile(path).scanWithPlaces((stored, start, length) -> {
            Row shown = ShownRows.withoutOtherSecrets(stored.row());
            Place place = new Place(file, start, length, keyOf(shown, stored.inputCheck()), unreported);
            places.put(place.key, place);
            unlisted.add(place.key);
            if (!RowStatus.NAME.equals(stored.rowStatus().error())
                    && !nameOf.apply(shown).isEmpty()) {
                places.put(Digests.key(nameOf.apply(shown)), place);
            }
        });
    }

    private @Nullable Place placeOf(Row row) {
        Row shown = ShownRows.of(row);
        Place ofUrl = places.get(keyOf(shown, HiddenValues.digestsOf(row.input())));
        return ofUrl != null ? ofUrl : places.get(Digests.key(nameOf.apply(shown)));
    }

    private long keyOf(Row shown, long inputCheck) {
        return Digests.key(shown.url() + "\0" + inputCheck + "\0" + nameOf.apply(shown));
    }

    private static JsonTree read(Place place) throws IOException {
        ByteBuffer line = ByteBuffer.allocate(place.length);
        while (line.hasRemaining()) {
            if (place.file.read(line, place.start + line.position()) < 0) {
                throw new EOFException("they have been cut short");
            }
        }
        return JsonTree.parse(new String(line.array(), UTF_8));
    }
}
