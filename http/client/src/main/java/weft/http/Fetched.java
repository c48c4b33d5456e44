package weft.http;

import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How one URL of {@link Fetcher#fetchAll} ended. */
public final class Fetched {
    private final long index;
    private final String url;
    private final @Nullable Response response;
    private final @Nullable FetchException error;

    Fetched(long index, String url, @Nullable Response response, @Nullable FetchException error) {
        this.index = index;
        this.url = url;
        this.response = response;
        this.error = error;
    }

    /** The URL's place in the input, from 0. */
    public long index() {
        return index;
    }

    /** The URL as it was given. */
    public String url() {
        return url;
    }

    /** Returns the response, or throws the {@link #error}. */
    public Response response() throws FetchException {
        if (error != null) {
            throw error;
        }
        return Objects.requireNonNull(response);
    }

    /** Why no whole response came, if none did. */
    public Optional<FetchException> error() {
        return Optional.ofNullable(error);
    }
}
