package weft.cli;

import weft.http.FetchException;
import weft.http.ResponseHead;
import weft.http.Trail;

/** How one row ended. */
sealed interface Result {
    Row row();

    Trail trail();

    /** A whole response came, whatever its status. */
    record Answered(Row row, ResponseHead head, long bytes, String sha256) implements Result {
        @Override
        public Trail trail() {
            return head.trail();
        }
    }

    /** None did. */
    record Failed(Row row, FetchException error) implements Result {
        @Override
        public Trail trail() {
            return error.trail();
        }
    }
}
