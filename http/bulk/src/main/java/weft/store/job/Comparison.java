package weft.store.job;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.http.ResponseHead;
import weft.store.Change;
import weft.store.records.JsonTree;
import weft.store.records.KeptCopy;
import weft.store.records.Result;

/** Tells how a row's response differs from its earlier record. Outside a refresh, it tells nothing. */
final class Comparison {
    static final Comparison NONE = new Comparison(false, null);

    private final boolean refreshing;
    private final @Nullable String earlierStatus;
    private final boolean hadRecord;
    private final @Nullable KeptCopy kept;

    Comparison(boolean refreshing, @Nullable JsonTree earlier) {
        this.refreshing = refreshing;
        this.hadRecord = earlier != null;
        this.earlierStatus = earlier == null ? null : earlier.text("status");
        this.kept = earlier == null ? null : KeptCopy.in(earlier);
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
            return isSameAs(kept, head, content) ? Change.SAME : Change.CHANGED;
        }
        if (status / 100 == 2 || !hadRecord) {
            return Change.NEW;
        }
        if (kept != null) {
            return status == 404 || status == 410 ? Change.GONE : null;
        }
        return String.valueOf(status).equals(earlierStatus) ? Change.SAME : null;
    }

    /** An answer to HEAD has no body to go by. */
    private static boolean isSameAs(KeptCopy kept, ResponseHead head, Result.Content content) {
        return content.sha256().equals(kept.sha256())
                && (content.bytes() > 0
                        || Stream.of("etag", "last-modified")
                                .allMatch(name -> head.header(name).equals(kept.header(name))));
    }
}
