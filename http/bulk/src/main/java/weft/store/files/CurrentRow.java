package weft.store.files;

import java.io.IOException;
import java.util.Optional;
import weft.lists.Row;

/** The row that the calling tasklet is fetching, for the steps that write as its requests pass. */
public final class CurrentRow {
    private static final ScopedValue<Row> ROW = ScopedValue.newInstance();

    private CurrentRow() {}

    public static <T> T during(Row row, ScopedValue.CallableOp<T, IOException> work) throws IOException {
        return ScopedValue.where(ROW, row).call(work);
    }

    /** Empty in a fetch that is no row's, such as a crawler's. */
    public static Optional<Row> get() {
        return ROW.isBound() ? Optional.of(ROW.get()) : Optional.empty();
    }
}
