package weft.http.wire;

import weft.http.FailureBoundary;

/** Ends the fetches that are under way when their fetcher closes, and refuses later ones. */
public final class FetcherClosedException extends IllegalStateException implements FailureBoundary.EndsTheRun {
    private static final long serialVersionUID = 1;

    public FetcherClosedException() {
        super("The fetcher is closed");
    }
}
