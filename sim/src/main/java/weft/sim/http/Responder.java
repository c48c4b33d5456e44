package weft.sim.http;

import org.eclipse.jetty.http.HttpFields;
import org.jspecify.annotations.Nullable;

/** Puts one answer on the wire. Whatever it throws is a {@link ClientGoneException}. */
public interface Responder {
    /** It goes out with the next {@link #data}. */
    void head(int status, @Nullable String reason, HttpFields fields, boolean hasBody) throws ClientGoneException;

    void data(byte[] bytes, int offset, int length, boolean last) throws ClientGoneException;
}
