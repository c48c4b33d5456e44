package weft.http.wire;

import java.nio.ByteBuffer;
import org.eclipse.jetty.http.HttpFields;
import org.jspecify.annotations.Nullable;
import weft.http.call.ReplyHead;

/** Hears how one request fares. It is called in Jetty's tasklet or from {@link Transfer#resume}, and must not switch. */
public interface Receiver {
    void headSent();

    void sliceSent();

    /** No more of the request's body will go out: all of it has, or the server has hung up. */
    void sendingEnded();

    /** The server has sent 100 Continue. */
    default void continued() {}

    /** Where to note what the head leaves out, if anybody wants that. */
    default ReplyHead.@Nullable Extras extras() {
        return null;
    }

    /** The final response's; interim ones are passed over. */
    void head(int status, String reason, HttpFields fields);

    /** Takes all of the buffer. */
    void content(ByteBuffer bytes);

    /** While this is so, no more is read. Afterwards it takes {@link Transfer#resume}. */
    boolean isFull();

    /** A server can have answered in full before it has read all of the request. */
    void complete();

    void fail(Throwable cause);
}
