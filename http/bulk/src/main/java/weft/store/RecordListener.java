package weft.store;

/** Hears how each row of a {@link FetchJob} has ended. It is called for one row at a time, on any thread. */
@FunctionalInterface
public interface RecordListener {
    /** The record has been written; by an {@code earlier} run, if this one resumes and leaves it as it is. */
    void recorded(RowStatus status, boolean earlier);
}
