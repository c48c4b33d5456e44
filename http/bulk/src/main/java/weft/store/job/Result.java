package weft.store.job;

import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.Trail;
import weft.http.Weighed;
import weft.lists.Row;
import weft.store.RowStatus;
import weft.store.Secrets;

/** How one row ended. */
sealed interface Result {
    Row row();

    Trail trail();

    RowStatus rowStatus(Secrets secrets);

    /** Roughly the bytes that it takes in memory. */
    default long weight() {
        return row().weight() + Weighed.weigh(trail().redirects()) + Weighed.weigh(String.valueOf(trail().url()));
    }

    private static @Nullable String shownUrl(Trail trail, Secrets secrets) {
        return trail.url() == null ? null : secrets.hideInUrl(trail.url());
    }

    /**
     * A whole response came, whatever its status.
     *
     * @param withheldFrom see {@link RowStatus}
     * @param file where the body is, within the folder of bodies
     */
    record Answered(
            Row row,
            Trail trail,
            int status,
            @Nullable String contentType,
            PackedHeaders headers,
            @Nullable String withheldFrom,
            long bytes,
            String sha256,
            @Nullable String file)
            implements Result {
        @Override
        public RowStatus rowStatus(Secrets secrets) {
            String first = trail.redirects().isEmpty()
                    ? null
                    : secrets.hideInUrl(trail.redirects().getFirst());
            return new RowStatus(
                    status,
                    null,
                    null,
                    shownUrl(trail, secrets),
                    first,
                    withheldFrom == null ? null : secrets.hideValues(withheldFrom));
        }

        @Override
        public long weight() {
            return Result.super.weight() + headers.weight();
        }
    }

    /** None did. */
    record Failed(Row row, FetchException error) implements Result {
        @Override
        public Trail trail() {
            return error.trail();
        }

        @Override
        public RowStatus rowStatus(Secrets secrets) {
            String message = secrets.hideValues(Secrets.hideInText(String.valueOf(error.getMessage())));
            return new RowStatus(0, error.code().toString(), message, shownUrl(trail(), secrets), null, null);
        }
    }
}
