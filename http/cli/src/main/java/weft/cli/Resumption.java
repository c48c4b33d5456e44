package weft.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.BitSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import weft.cli.RecordFormat.Stored;

/** Which rows an earlier run has done. It takes two bits for each row. */
final class Resumption {
    private final BitSet recorded = new BitSet();
    private final BitSet toReplace = new BitSet();

    /**
     * Checks that the records are of this list, and changes nothing.
     *
     * @return the size of the whole records
     */
    static long check(RecordFile records, Rows rows) throws IOException {
        IntStream.Builder hashes = IntStream.builder();
        rows.forEachRemaining(row -> hashes.add(hash(row.shown())));
        int[] list = hashes.build().toArray();
        check(records.replacements(), list, rows);
        return check(records, list, rows);
    }

    /** Notes the records, and tells {@code kept} of those that stand. */
    void load(RecordFile records, Predicate<Stored> isToBeReplaced, Consumer<Ending> kept) throws IOException {
        records.scan((stored, _) -> {
            recorded.set((int) stored.row().number());
            if (isToBeReplaced.test(stored)) {
                toReplace.set((int) stored.row().number());
            } else {
                kept.accept(stored.ending());
            }
        });
    }

    boolean isDone(Row row) {
        return has(recorded, row) && !replaces(row);
    }

    boolean replaces(Row row) {
        return has(toReplace, row);
    }

    boolean replacesAny() {
        return !toReplace.isEmpty();
    }

    private static long check(RecordFile records, int[] list, Rows rows) throws IOException {
        BitSet seen = new BitSet();
        return records.scan((stored, _) -> {
            long number = stored.row().number();
            if (number < 1 || number > list.length || list[(int) number - 1] != hash(stored.row())) {
                throw rows.failure()
                        .filter(_ -> number > list.length)
                        .orElseGet(() -> Failure.badInput("cannot resume: the list has changed, and its row " + number
                                + " is not the one in " + records.path()
                                + ". Use the list as it was, or start afresh with --overwrite"));
            }
            if (seen.get((int) number)) {
                throw Failure.badInput("cannot resume: " + records.path() + " has two records for row " + number);
            }
            seen.set((int) number);
        });
    }

    private static boolean has(BitSet rows, Row row) {
        return row.number() < rows.length() && rows.get((int) row.number());
    }

    /** {@code String.hashCode} is the same for texts as close as "Aa" and "BB". */
    private static int hash(Row row) {
        CRC32C crc = new CRC32C();
        crc.update((row.input() + "\0" + String.join("\0", row.columns())).getBytes(UTF_8));
        return (int) crc.getValue();
    }
}
