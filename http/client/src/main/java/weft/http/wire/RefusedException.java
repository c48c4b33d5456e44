package weft.http.wire;

import java.io.IOException;
import org.eclipse.jetty.http2.ErrorCode;

/** An HTTP/2 server has not acted on a request, so it is safe to send again, whatever its method. */
public final class RefusedException extends IOException {
    private static final long serialVersionUID = 1;

    /** How the request may get through. */
    public enum Remedy {
        SEND_AGAIN,
        HTTP_1_FOR_THIS_REQUEST,
        HTTP_1_FOR_THIS_SERVER
    }

    private final Remedy remedy;

    private RefusedException(String message, Remedy remedy) {
        super(message);
        this.remedy = remedy;
    }

    public static RefusedException unread(int errorCode) {
        return new RefusedException(
                "The server refused to take the request, with the HTTP/2 code " + errorCode,
                errorCode == ErrorCode.HTTP_1_1_REQUIRED_ERROR.code
                        ? Remedy.HTTP_1_FOR_THIS_SERVER
                        : Remedy.SEND_AGAIN);
    }

    public static RefusedException unfitForHttp2() {
        return new RefusedException("The request's head cannot go over HTTP/2", Remedy.HTTP_1_FOR_THIS_REQUEST);
    }

    public Remedy remedy() {
        return remedy;
    }
}
