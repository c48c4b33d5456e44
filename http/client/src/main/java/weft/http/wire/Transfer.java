package weft.http.wire;

/** One request under way on a {@link HttpConnection}. */
public interface Transfer {
    /** Grows while the server sends. Over HTTP/1 it counts the head too, which a server can drip as well. */
    long bytesReceived();

    /** Grows while the server sends other responses first. That is no silence. */
    default long bytesAhead() {
        return 0;
    }

    /** Goes on reading, if the receiver was full. */
    void resume();

    /** Whether the connection can carry another request only if the rest of this response is read. */
    default boolean isWorthFinishing() {
        return false;
    }

    /** Ends the caller's use of it, and returns whether the connection can carry another. */
    boolean release();
}
