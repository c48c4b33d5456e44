package weft.http.wire.http2;

import java.io.EOFException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.util.Objects;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.Response;
import org.eclipse.jetty.client.Result;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.MetaData;
import org.eclipse.jetty.http2.ErrorCode;
import org.eclipse.jetty.http2.HTTP2Stream;
import org.eclipse.jetty.http2.api.Stream;
import org.eclipse.jetty.http2.frames.DataFrame;
import org.eclipse.jetty.http2.frames.GoAwayFrame;
import org.eclipse.jetty.http2.frames.HeadersFrame;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.util.thread.Invocable;
import org.jspecify.annotations.Nullable;
import weft.http.call.ReplyHead;
import weft.http.wire.Receiver;
import weft.http.wire.RefusedException;
import weft.http.wire.ResponseFields;
import weft.http.wire.Transfer;

/**
 * One request through Jetty's client. Jetty drops what it still holds when a stream is reset or a connection ends, so each chunk
 * is taken as it comes. What the receiver has no room for waits in the window, and so does the news of the end.
 */
final class Http2Transfer
        implements Transfer,
                Response.HeaderListener,
                Response.ContentSourceListener,
                Response.SuccessListener,
                Response.FailureListener,
                Response.CompleteListener,
                Invocable.Task {
    /** A response that is past this may be holding up those that were asked for before it. */
    private static final int BULK = 64 * 1024;

    private final Http2Connection connection;
    private final Request request;
    private final Receiver receiver;
    private final ReceiveWindow window;
    private final ResponseFields fields = new ResponseFields();
    private final StreamRecord frames = new StreamRecord();

    private @Nullable HTTP2Stream stream;
    private Content.@Nullable Source body;
    private boolean bodiless;
    private long taken;
    private long bytesAhead;
    private boolean jettyDone;
    private boolean ended;
    private boolean reported;
    private @Nullable Throwable failure;

    Http2Transfer(Http2Connection connection, Request request, Receiver receiver, ReceiveWindow window) {
        this.connection = connection;
        this.request = request;
        this.receiver = receiver;
        this.window = window;
    }

    void begin(HTTP2Stream opened) {
        stream = opened;
    }

    boolean hasStream() {
        return stream != null;
    }

    @Override
    public long bytesReceived() {
        return body == null ? 0 : 1 + taken;
    }

    @Override
    public long bytesAhead() {
        return bytesAhead;
    }

    @Override
    public void resume() {
        deliver();
    }

    @Override
    public boolean release() {
        reported = true;
        window.close();
        stop();
        return true;
    }

    void onHeadSent() {
        frames.requestSent();
        receiver.headSent();
    }

    void onHeadersFrame(HeadersFrame frame) throws ProtocolException {
        takeQueued();
        ReplyHead.Extras trailers = frames.hasHead() && !frames.hasEnd() ? receiver.extras() : null;
        frames.add(frame);
        if (trailers != null && !(frame.getMetaData() instanceof MetaData.Failed)) {
            frame.getMetaData().getHttpFields().forEach(trailers::add);
        }
    }

    void onDataFrame(DataFrame frame) throws ProtocolException {
        if (frames.hasEnd()) {
            takeQueued();
        }
        frames.add(frame);
    }

    /**
     * A server may send its responses one after another: in the order of the requests, or as they become ready. Later requests
     * count only if this one is ready and they are large, or a busy connection would hide a stall for good.
     */
    void onOvertaken(Http2Transfer other, DataFrame frame) {
        int order = frame.getStreamId() - Objects.requireNonNull(stream).getId();
        if (order < 0 || (order > 0 && body != null && other.taken > BULK)) {
            bytesAhead += frame.remaining();
        }
    }

    void onReset(int errorCode) {
        takeQueued();
        frames.reset(errorCode);
        boolean unread =
                errorCode == ErrorCode.REFUSED_STREAM_ERROR.code || errorCode == ErrorCode.HTTP_1_1_REQUIRED_ERROR.code;
        if (unread && !frames.hasHead()) {
            end(RefusedException.unread(errorCode));
        }
        receiver.sendingEnded();
    }

    /** The streams up to the last are still answered, unless it is HTTP/2 itself that the server objects to. */
    void onGoAway(GoAwayFrame frame) {
        takeQueued();
        boolean unread = Objects.requireNonNull(stream).getId() > frame.getLastStreamId()
                || frame.getError() == ErrorCode.HTTP_1_1_REQUIRED_ERROR.code;
        if (unread && !frames.hasHead()) {
            end(RefusedException.unread(frame.getError()));
        }
    }

    /** No more will come. A body that has its declared length is whole all the same. */
    void onCut(Throwable cause) {
        end(isWhole() ? null : explain(connection.tlsFailureOr(cause)));
        stop();
    }

    void endIfFailed() {
        if (failure != null) {
            onCut(failure);
        }
    }

    void failSoon(Throwable cause) {
        if (!ended && failure == null) {
            failure = cause;
            connection.endFailedSoon();
        }
    }

    /** The headers are kept from Jetty, which would lose the exchange over an odd Content-Encoding. */
    @Override
    public boolean onHeader(Response response, HttpField field) {
        fields.add(field);
        return false;
    }

    @Override
    public void onContentSource(Response response, Content.Source content) {
        int status = response.getStatus();
        bodiless = request.getMethod().equals("HEAD") || HttpStatus.hasNoBody(status);
        try {
            HttpFields head = fields.finish();
            fields.addOverruledTo(receiver.extras());
            receiver.head(status, "", head);
            body = content;
            run();
        } catch (ProtocolException | RuntimeException | Error e) {
            end(e);
        }
    }

    /** Takes all that Jetty has of the body. Jetty would only log what is thrown here. */
    @Override
    public void run() {
        Content.Source source = Objects.requireNonNull(body);
        try {
            Content.Chunk chunk = source.read();
            for (; chunk != null && !chunk.isLast(); chunk = source.read()) {
                take(chunk.getByteBuffer());
                chunk.release();
            }
            deliver();
            if (chunk == null) {
                source.demand(this);
            }
        } catch (RuntimeException | Error e) {
            end(e);
        }
    }

    @Override
    public InvocationType getInvocationType() {
        return InvocationType.NON_BLOCKING;
    }

    @Override
    public void onSuccess(Response response) {
        end(isWhole() ? null : explain(new EOFException("The body broke off")));
    }

    @Override
    public void onFailure(Response response, Throwable cause) {
        failSoon(cause);
    }

    @Override
    public void onComplete(Result result) {
        jettyDone = true;
    }

    /** After a whole response, the request's body may still be going out. */
    void end(@Nullable Throwable cause) {
        if (!ended) {
            ended = true;
            failure = cause;
            deliver();
            if (cause != null) {
                stop();
            }
        }
    }

    private void stop() {
        if (stream != null) {
            connection.forget(stream);
        }
        if (!jettyDone) {
            jettyDone = true;
            receiver.sendingEnded();
            var _ = request.abort(new ClosedChannelException());
        }
    }

    private boolean isWhole() {
        return body != null && (bodiless || frames.isWhole(taken, fields.length()));
    }

    private Throwable explain(Throwable cause) {
        return frames.explain(cause, fields.length(), body != null);
    }

    /** Jetty reads all the frames in a buffer before it delivers any, and a later one can make it drop the earlier. */
    private void takeQueued() {
        HTTP2Stream queue = Objects.requireNonNull(stream);
        while (taken < frames.bodyBytes()) {
            Stream.Data data = queue.readData();
            if (data == null || (data.frame().isEndStream() && data.frame().remaining() == 0)) {
                return;
            }
            take(data.frame().getByteBuffer());
            data.release();
        }
    }

    private void take(ByteBuffer bytes) {
        int count = bytes.remaining();
        if (bodiless || reported) {
            return;
        }
        if (body != null && window.isEmpty() && !receiver.isFull()) {
            receiver.content(bytes);
        } else {
            window.hold(bytes);
        }
        taken += count; // Only now, lest a body that was lost to an Error be taken for whole.
    }

    private void deliver() {
        if (body != null && !bodiless) {
            window.passOn(receiver);
        }
        if (!ended && stream != null && !frames.hasEnd()) {
            long length = fields.length();
            window.open(stream, length == ResponseFields.UNKNOWN_LENGTH ? Long.MAX_VALUE : length - taken);
        } else if (ended && !reported && (window.isEmpty() || body == null || bodiless)) {
            reported = true;
            if (failure == null) {
                receiver.complete();
            } else {
                receiver.fail(failure);
            }
        }
    }
}
