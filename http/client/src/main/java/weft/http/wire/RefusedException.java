package weft.http.wire;

import java.io.IOException;

/** An HTTP/2 server has not acted on a request, so it is safe to send again, whatever its method. */
public final class RefusedException extends IOException {
    private static final long serialVersionUID = 1;

    private final boolean wantsHttp1;

    public RefusedException(int errorCode, boolean wantsHttp1) {
        super("The server refused to take the request, with the HTTP/2 code " + errorCode);
        this.wantsHttp1 = wantsHttp1;
    }

    public boolean wantsHttp1() {
        return wantsHttp1;
    }
}
