package weft.http;

import java.util.OptionalLong;

/** Hears how far a {@linkplain Fetcher#download download} has got, on the thread or tasklet that called it. */
@FunctionalInterface
public interface DownloadProgress {
    /**
     * Is called when the body begins, and after each write.
     *
     * @param bytes written so far. It goes back to zero if the file has to be fetched afresh
     * @param total empty if the server does not say
     */
    void update(long bytes, OptionalLong total);
}
