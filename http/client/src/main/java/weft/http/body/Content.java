package weft.http.body;

import java.io.IOException;
import java.io.OutputStream;

/** The source of a request's body. */
public interface Content {
    long UNKNOWN_LENGTH = -1;

    /** In bytes, as of now. */
    long length() throws IOException;

    void writeTo(OutputStream out) throws IOException;

    /** Whether it has been sent, if only in part, and cannot be again. */
    boolean isSpent();
}
