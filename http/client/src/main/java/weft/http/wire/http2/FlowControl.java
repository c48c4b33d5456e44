package weft.http.wire.http2;

import java.util.function.Consumer;
import org.eclipse.jetty.http2.BufferingFlowControlStrategy;
import org.eclipse.jetty.http2.HTTP2Stream;
import org.eclipse.jetty.http2.api.Session;
import org.eclipse.jetty.http2.api.Stream;

/** Jetty's flow control, but for each stream's window: that opens as the caller reads, and not as Jetty hands data over. */
final class FlowControl extends BufferingFlowControlStrategy {
    private Consumer<HTTP2Stream> onStream = _ -> {};

    FlowControl() {
        super(0.5f);
    }

    /** Jetty's client does not tell which stream a request has got, but opens it in the call that sends the request. */
    void whenStreamOpens(Consumer<HTTP2Stream> listener) {
        onStream = listener;
    }

    @Override
    public void onStreamCreated(Stream stream) {
        super.onStreamCreated(stream);
        onStream.accept((HTTP2Stream) stream);
    }

    @Override
    public void onDataConsumed(Session session, Stream stream, int length) {
        super.onDataConsumed(session, null, length);
    }
}
