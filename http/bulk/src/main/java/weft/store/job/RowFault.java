package weft.store.job;

import static java.time.Duration.ZERO;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weft.http.ResponseHead;
import weft.http.Trail;
import weft.http.url.Url;
import weft.lists.Row;
import weft.store.records.KeptCopy;
import weft.store.records.Result;

/** Ends a row with an error that is the job's own, and not the fetcher's. */
final class RowFault extends IOException {

    static final String CHECKSUM = "checksum";

    private static final long serialVersionUID = 1;

    private final String code;
    private transient @Nullable Trail trail;

    /** For a row that is not fetched. */
    RowFault(String code, String message) {
        super(message);
        this.code = code;
    }

    RowFault(String code, String message, ResponseHead answer) {
        this(code, message);
        this.trail = answer.trail();
    }

    String code() {
        return code;
    }

    Result.Failed asResultOf(Row row, @Nullable KeptCopy lastGood) {
        Trail.Phases none = new Trail.Phases(ZERO, ZERO, ZERO, ZERO, ZERO, ZERO);
        Trail unsent = new Trail(
                row.parsed().map(Url::toString).orElse(null), List.of(), 0, Instant.now(), ZERO, none, null, null);
        return new Result.Failed(
                row, Objects.requireNonNullElse(trail, unsent), code, String.valueOf(getMessage()), lastGood);
    }
}
