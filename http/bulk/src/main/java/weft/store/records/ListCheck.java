package weft.store.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.zip.CRC32C;
import weft.http.FetchException.Code;
import weft.http.advice.Explanation;
import weft.http.advice.Setting;
import weft.lists.Row;
import weft.lists.Rows;
import weft.store.RowStatus;
import weft.store.StoreException;
import weft.store.io.LongArray;
import weft.store.secrets.HiddenValues;

/** Checks that an earlier run's records are of this list and this request. It changes nothing. */
public final class ListCheck {
    private final RecordFile records;
    private final Rows rows;
    private final RecordedRequest request;
    private final LongArray hashes = new LongArray();
    private final HiddenValues hidden = new HiddenValues();
    private final BitSet mended = new BitSet();
    private long size;
    private boolean sentThisBody;
    private boolean sentAnotherBody;

    /** Reads the list through. */
    public ListCheck(RecordFile records, Rows rows, RecordedRequest request) {
        this.records = records;
        this.rows = rows;
        this.request = request;
        rows.untilFailure().forEachRemaining(row -> {
            Row shown = request.shown().of(row);
            hashes.set(++size, hashOf(shown));
            hidden.add(row.number(), request.shown().digestsOf(row), shown);
        });
    }

    /** Returns the size of the whole records. */
    public long run() throws IOException {
        SendLog.leftInDoubt(records.path()).forEach((row, hash) -> {
            if (row > size || hashes.get(row) != hash) {
                throw StoreException.refused(
                        "cannot resume: row " + row
                                + " may have been sent before the run was cut off, and the list now has another row there. Use the list as it was");
            }
        });
        long whole = rows.hasHeader() && tookHeaderForRow() ? 0 : check(records);
        check(records.replacements());
        return whole;
    }

    /** Whether the row had failed, and it or the body has been changed since. */
    public boolean isMended(long row) {
        return mended.get((int) row);
    }

    /** Whether the rows that succeeded were all sent with another body. */
    public boolean hasBodyChanged() {
        return sentAnotherBody && !sentThisBody;
    }

    /** Of a row as it is shown, so it holds nothing of a secret. {@code String.hashCode} is the same for "Aa" and "BB". */
    static int hashOf(Row shown) {
        CRC32C crc = new CRC32C();
        crc.update((shown.input() + "\0" + String.join("\0", shown.namesAndCells())).getBytes(UTF_8));
        return (int) crc.getValue();
    }

    private long check(RecordFile file) throws IOException {
        BitSet seen = new BitSet();
        return file.scan((stored, _) -> {
            long number = stored.row().number();
            boolean sameRow = isListed(stored.row())
                    && !hidden.contradict(number, request.shown().digestsOf(stored.row(), stored.inputCheck()));
            // An unknown request may have been carried out.
            boolean mayBeMended = stored.rowStatus().failed()
                    && !RowStatus.UNKNOWN.equals(stored.rowStatus().error());
            if (!sameRow && !(mayBeMended && number >= 1 && number <= size)) {
                throw listHasChanged(file, number);
            }
            if (!stored.method().equals(request.recordedMethod())) {
                throw StoreException.refused(
                        "cannot resume: the requests in " + file.path() + " were not " + request.method()
                                + "s. Name another file, or start afresh with ",
                        Setting.of("overwrite"));
            }
            if (seen.get((int) number)) {
                throw StoreException.refused("cannot resume: " + file.path() + " has two records for row " + number);
            }
            seen.set((int) number);
            boolean otherBody =
                    !stored.bodyCheck().isEmpty() && !stored.bodyCheck().equals(request.bodyCheck());
            mended.set((int) number, mayBeMended && (!sameRow || otherBody));
            sentAnotherBody |= otherBody && !mayBeMended;
            sentThisBody |= !stored.bodyCheck().isEmpty() && !otherBody;
        });
    }

    private RuntimeException listHasChanged(RecordFile file, long number) {
        if (number > size && rows.failure().isPresent()) {
            return rows.failure().get();
        }
        Explanation advice = request.recordedMethod().isEmpty()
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
        return StoreException.refused(
                "cannot resume: the list has changed, and its row " + number + " is not the one in " + file.path()
                        + ". ",
                advice);
    }

    /** A run that saw no URL could not tell the header from a row. It fetched nothing, so its records may go. */
    private boolean tookHeaderForRow() throws IOException {
        AtomicBoolean misplaced = new AtomicBoolean();
        AtomicBoolean sawUrlOrTable = new AtomicBoolean();
        records.scan((stored, _) -> {
            if (!stored.rowStatus().is(Code.INVALID_URL)
                    || !stored.row().namesAndCells().isEmpty()) {
                sawUrlOrTable.set(true);
            } else if (!isListed(stored.row())) {
                misplaced.set(true);
            }
        });
        return misplaced.get() && !sawUrlOrTable.get();
    }

    private boolean isListed(Row stored) {
        if (stored.number() < 1 || stored.number() > size) {
            return false;
        }
        long listed = hashes.get(stored.number());
        return listed == hashOf(stored) || listed == hashOf(request.shown().withoutOtherSecrets(stored));
    }
}
