package weft.store.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.BitSet;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import weft.http.FetchException.Code;
import weft.http.advice.Explanation;
import weft.http.advice.Setting;
import weft.lists.Row;
import weft.lists.Rows;
import weft.store.RowStatus;
import weft.store.StoreException;
import weft.store.records.RecordFormat.Stored;
import weft.store.secrets.HiddenValues;
import weft.store.secrets.ShownRows;

/** Which rows an earlier run has done. It takes two bits for each row. */
public final class Resumption {
    private final BitSet recorded = new BitSet();
    private final BitSet toReplace = new BitSet();

    /**
     * Checks that the records are of this list, and changes nothing.
     *
     * @return the size of the whole records
     */
    public static long check(RecordFile records, Rows rows, String method) throws IOException {
        IntStream.Builder hashes = IntStream.builder();
        HiddenValues.Builder hiddenValues = new HiddenValues.Builder();
        rows.untilFailure().forEachRemaining(row -> {
            Row shown = ShownRows.of(row);
            int hash = hash(shown);
            hashes.add(hash);
            // Among millions of rows, 32 bits would make some look alike.
            hiddenValues.add(row, ((long) hash << 32) + Objects.hash(shown.input(), shown.namesAndCells()));
        });
        HiddenValues hidden = hiddenValues.build();
        int[] list = hashes.build().toArray();
        SendLog.leftInDoubt(records.path()).forEach((row, hash) -> {
            if (row > list.length || list[row.intValue() - 1] != hash) {
                throw StoreException.refused(
                        "cannot resume: row " + row
                                + " may have been sent before the run was cut off, and the list now has another row there. Use the list as it was");
            }
        });
        check(records.replacements(), list, hidden, rows, method);
        if (rows.hasHeader() && tookHeaderForRow(records, list)) {
            return 0;
        }
        return check(records, list, hidden, rows, method);
    }

    /** Notes the records, and tells {@code kept} of those that stand. */
    public void load(RecordFile records, Predicate<Stored> isToBeReplaced, Consumer<RowStatus> kept)
            throws IOException {
        records.scan((stored, _) -> {
            recorded.set((int) stored.row().number());
            if (isToBeReplaced.test(stored)) {
                toReplace.set((int) stored.row().number());
            } else {
                kept.accept(stored.rowStatus());
            }
        });
    }

    public boolean isDone(Row row) {
        return has(recorded, row) && !replaces(row);
    }

    public boolean replaces(Row row) {
        return has(toReplace, row);
    }

    public boolean replacesAny() {
        return !toReplace.isEmpty();
    }

    private static long check(RecordFile records, int[] list, HiddenValues hidden, Rows rows, String method)
            throws IOException {
        BitSet seen = new BitSet();
        return records.scan((stored, _) -> {
            long number = stored.row().number();
            if (!isOf(list, stored.row()) || hidden.contradict(number, stored.inputCheck())) {
                throw rows.failure()
                        .<RuntimeException>map(failure -> failure)
                        .filter(_ -> number > list.length)
                        .orElseGet(() -> StoreException.refused(
                                "cannot resume: the list has changed, and its row " + number
                                        + " is not the one in " + records.path()
                                        + ". ",
                                adviceFor(method)));
            }
            if (!stored.method().equals(RecordFormat.recordedMethod(method))) {
                throw StoreException.refused(
                        "cannot resume: the requests in " + records.path() + " were not " + method
                                + "s. Name another file, or start afresh with ",
                        Setting.of("overwrite"));
            }
            if (seen.get((int) number)) {
                throw StoreException.refused("cannot resume: " + records.path() + " has two records for row " + number);
            }
            seen.set((int) number);
        });
    }

    /** A run that saw no URL could not tell the header from a row. It fetched nothing, so its records may go. */
    private static boolean tookHeaderForRow(RecordFile records, int[] list) throws IOException {
        AtomicBoolean misplaced = new AtomicBoolean();
        AtomicBoolean sawUrlOrTable = new AtomicBoolean();
        records.scan((stored, _) -> {
            if (!stored.rowStatus().is(Code.INVALID_URL)
                    || !stored.row().namesAndCells().isEmpty()) {
                sawUrlOrTable.set(true);
            } else if (!isOf(list, stored.row())) {
                misplaced.set(true);
            }
        });
        return misplaced.get() && !sawUrlOrTable.get();
    }

    private static boolean isOf(int[] list, Row stored) {
        if (stored.number() < 1 || stored.number() > list.length) {
            return false;
        }
        int listed = list[(int) stored.number() - 1];
        return listed == hash(stored) || listed == hash(ShownRows.withoutOtherSecrets(stored));
    }

    private static boolean has(BitSet rows, Row row) {
        return row.number() < rows.length() && rows.get((int) row.number());
    }

    /** What tells a row of the list from another. It holds nothing of a secret. */
    static int hashOf(Row row) {
        return hash(ShownRows.of(row));
    }

    /** {@code String.hashCode} is the same for texts as close as "Aa" and "BB". */
    private static int hash(Row row) {
        CRC32C crc = new CRC32C();
        crc.update((row.input() + "\0" + String.join("\0", row.namesAndCells())).getBytes(UTF_8));
        return (int) crc.getValue();
    }

    private static Explanation adviceFor(String method) {
        return RecordFormat.recordedMethod(method).isEmpty()
                ? Explanation.of(
                        "Use the list as it was; or fetch what has changed with ",
                        Setting.of("refresh"),
                        ", or start afresh with ",
                        Setting.of("overwrite"),
                        " in place of ",
                        Setting.of("resume"),
                        " or ",
                        Setting.of("retryFailed"))
                : Explanation.of(
                        "Use the list as it was. Put the rows that are still to be sent at its end, or in a job of their own");
    }
}
