package weft.store.records;

import java.io.IOException;
import java.util.BitSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import weft.lists.Row;
import weft.store.RowStatus;
import weft.store.records.RecordFormat.Stored;

/** Which rows an earlier run has done. It takes two bits for each row. */
public final class Resumption {
    private final BitSet recorded = new BitSet();
    private final BitSet toReplace = new BitSet();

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

    private static boolean has(BitSet rows, Row row) {
        return row.number() < rows.length() && rows.get((int) row.number());
    }
}
