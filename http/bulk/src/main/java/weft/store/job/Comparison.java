package weft.store.job;

import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.http.ResponseHead;
import weft.store.Change;
import weft.store.records.Baseline;
import weft.store.records.KeptCopy;
import weft.store.records.Result;

/** Tells how a row's response differs from its earlier record. Outside a refresh, it tells nothing. */
final class Comparison {
    static final Comparison NONE = new Comparison(false, null);

    private final boolean refreshing;
    private final @Nullable String earlierStatus;
    private final boolean hadRecord;
    private final Change unchanged;
    private final @Nullable KeptCopy kept;

    Comparison(boolean refreshing, Baseline.@Nullable Earlier earlier) {
        this.refreshing = refreshing;
        this.hadRecord = earlier != null;
        this.earlierStatus = earlier == null ? null : earlier.record().text("status");
        this.kept = earlier == null ? null : KeptCopy.in(earlier.record());
        String unreported =
                earlier != null && earlier.unreported() ? earlier.record().text("change") : null;
        this.unchanged = unreported == null ? Change.SAME : Change.valueOf(unreported.toUpperCase(Locale.ROOT));
    }

    /** The change of a row that is as its record says. A refresh that was cut off may have found one, which still stands. */
    Change unchanged() {
        return unchanged;
    }

    @Nullable
    KeptCopy kept() {
        return kept;
    }

    @Nullable
    Change changeIn(ResponseHead head, Result.Content content) {
        int status = head.status();
        if (!refreshing) {
            return null;
        }
        if (status / 100 == 2 && kept != null) {
            return isSameAs(kept, head, content) ? unchanged : Change.CHANGED;
        }
        if (status / 100 == 2 || !hadRecord) {
            return Change.NEW;
        }
        if (kept != null) {
            return status == 404 || status == 410 ? Change.GONE : null;
        }
        return String.valueOf(status).equals(earlierStatus) ? unchanged : null;
    }

    /** An answer to HEAD has no body to go by. */
    private static boolean isSameAs(KeptCopy kept, ResponseHead head, Result.Content content) {
        return content.sha256().equals(kept.sha256())
                && (content.bytes() > 0
                        || Stream.of("etag", "last-modified")
                                .allMatch(name -> head.header(name).equals(kept.header(name))));
    }
}
