package weft.store.records;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import weft.lists.Row;
import weft.store.OutputFile;
import weft.store.RowStatus;
import weft.store.StoreException;
import weft.store.io.BlockCache;
import weft.store.io.Digests;
import weft.store.io.LongArray;
import weft.store.io.LongMap;
import weft.store.secrets.ShownRows;

/**
 * The records that a refresh compares with, found by their rows' URLs and not by their numbers. While it is under way they
 * are in {@code RECORDS.earlier}, and afterwards in {@code RECORDS.previous}.
 */
public final class Baseline implements AutoCloseable {
    /** A row's record. It is {@code unreported} if its refresh was cut off, so that nobody has seen its change. */
    public record Earlier(JsonTree record, boolean unreported) {}

    private final List<BlockCache> files = new ArrayList<>();
    private final Function<Row, String> nameOf;
    private final ShownRows shownRows;
    /** The records are numbered from 1, through both files. This finds a number by a URL or a name. */
    private final LongMap numbers = new LongMap();
    /** The start and the length of each record's line. */
    private final LongArray places = new LongArray();

    private final BitSet unlisted = new BitSet();
    private int count;
    private int countInFirstFile;

    private Baseline(Function<Row, String> nameOf, ShownRows shownRows) {
        this.shownRows = shownRows;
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
    public static Baseline load(Path path, Path cutOff, Function<Row, String> nameOf, ShownRows shownRows)
            throws IOException {
        Baseline baseline = new Baseline(nameOf, shownRows);
        try {
            baseline.add(path);
            baseline.countInFirstFile = baseline.count;
            if (Files.exists(cutOff)) {
                baseline.add(cutOff);
            }
            return baseline;
        } catch (Throwable failed) {
            baseline.close();
            throw failed;
        }
    }

    public void noteListed(Row row) {
        unlisted.clear(numberOf(row));
    }

    /** How many of its rows have not been seen in the list. */
    public int unlisted() {
        return unlisted.cardinality();
    }

    public @Nullable Earlier recordOf(Row row) {
        long number = numberOf(row);
        if (number == 0) {
            return null;
        }
        boolean unreported = number > countInFirstFile;
        BlockCache file = files.get(unreported ? 1 : 0);
        try {
            byte[] line = file.read(places.get(2 * number), (int) places.get(2 * number + 1));
            return new Earlier(JsonTree.parse(line), unreported);
        } catch (IOException e) {
            throw StoreException.cannotRead("the earlier records", e);
        }
    }

    @Override
    public void close() {
        files.forEach(IOUtils::closeQuietly);
    }

    private void add(Path path) throws IOException {
        files.add(new BlockCache(path));
        new RecordFile(path).scanWithPlaces((stored, start, length) -> {
            Row shown = shownRows.withoutOtherSecrets(stored.row());
            unlisted.set(++count);
            places.set(2L * count, start);
            places.set(2L * count + 1, length);
            unlisted.clear((int)
                    numbers.put(keyOf(shown, shownRows.digestsOf(stored.row(), stored.inputCheck())), count));
            if (!RowStatus.NAME.equals(stored.rowStatus().error())
                    && !nameOf.apply(shown).isEmpty()) {
                numbers.put(Digests.key(nameOf.apply(shown)), count);
            }
        });
    }

    /** Zero if the row has no record. */
    private int numberOf(Row row) {
        Row shown = shownRows.of(row);
        long ofUrl = numbers.get(keyOf(shown, shownRows.digestsOf(row)));
        return (int) (ofUrl != 0 ? ofUrl : numbers.get(Digests.key(nameOf.apply(shown))));
    }

    private long keyOf(Row shown, long inputCheck) {
        return Digests.key(shown.url() + "\0" + inputCheck + "\0" + nameOf.apply(shown));
    }
}
