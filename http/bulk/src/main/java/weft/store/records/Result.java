package weft.store.records;

import org.jspecify.annotations.Nullable;
import weft.http.Trail;
import weft.http.Weighed;
import weft.lists.Row;
import weft.store.Change;
import weft.store.RowStatus;
import weft.store.Secrets;

/** How one row ended. */
public sealed interface Result {
    Row row();

    Trail trail();

    /** What a refresh is to remember of a row that has no body now. */
    @Nullable
    KeptCopy lastGood();

    RowStatus rowStatus(Secrets secrets);

    /** Roughly the bytes that it takes in memory. */
    default long weight() {
        return row().weight() + Weighed.weigh(trail().redirects()) + Weighed.weigh(String.valueOf(trail().url()));
    }

    private static @Nullable String shownUrl(Trail trail, Secrets secrets) {
        return trail.url() == null ? null : secrets.hideInUrl(trail.url());
    }

    /** A body that was read. The {@code file} is within the folder of bodies. */
    record Content(
            long bytes,
            String sha256,
            @Nullable String file,
            @Nullable BodyExcerpt excerpt,
            boolean verified) {}

    /**
     * A whole response came, whatever its status.
     *
     * @param withheldFrom see {@link RowStatus}
     */
    record Answered(
            Row row,
            Trail trail,
            int status,
            @Nullable String contentType,
            PackedHeaders headers,
            @Nullable String withheldFrom,
            Content content,
            @Nullable Change change,
            @Nullable KeptCopy lastGood)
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
                    withheldFrom == null ? null : secrets.hideValues(withheldFrom),
                    change);
        }

        @Override
        public long weight() {
            return Result.super.weight()
                    + headers.weight()
                    + (content.excerpt == null ? 0 : Weighed.weigh(content.excerpt.text()));
        }
    }

    /** None did, or it was not fit to keep. */
    record Failed(
            Row row,
            Trail trail,
            String code,
            String message,
            @Nullable KeptCopy lastGood) implements Result {
        @Override
        public RowStatus rowStatus(Secrets secrets) {
            return new RowStatus(
                    0,
                    code,
                    secrets.hideValues(Secrets.hideInText(message)),
                    shownUrl(trail, secrets),
                    null,
                    null,
                    null);
        }
    }
}
