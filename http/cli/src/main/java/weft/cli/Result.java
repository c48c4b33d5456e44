package weft.cli;

import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.ResponseHead;
import weft.http.Trail;

/** How one row ended. */
sealed interface Result {
    Row row();

    Trail trail();

    Ending ending();

    /**
     * A whole response came, whatever its status.
     *
     * @param file where the body is, within the folder of bodies
     */
    record Answered(
            Row row,
            ResponseHead head,
            long bytes,
            String sha256,
            @Nullable String file) implements Result {
        @Override
        public Trail trail() {
            return head.trail();
        }

        @Override
        public Ending ending() {
            return new Ending(head.status(), null, head.url());
        }
    }

    /** None did. */
    record Failed(Row row, FetchException error) implements Result {
        @Override
        public Trail trail() {
            return error.trail();
        }

        @Override
        public Ending ending() {
            return new Ending(0, error.code().toString(), trail().url());
        }
    }
}
