package weft.http.wire.http2;

import java.net.ProtocolException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.jetty.client.Connection;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.http2.ErrorCode;
import org.eclipse.jetty.http2.HTTP2Session;
import org.eclipse.jetty.http2.HTTP2Stream;
import org.eclipse.jetty.http2.api.Session;
import org.eclipse.jetty.http2.frames.DataFrame;
import org.eclipse.jetty.http2.frames.Frame;
import org.eclipse.jetty.http2.frames.GoAwayFrame;
import org.eclipse.jetty.http2.frames.HeadersFrame;
import org.eclipse.jetty.http2.frames.ResetFrame;
import org.eclipse.jetty.http2.frames.SettingsFrame;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;
import weft.http.wire.HttpConnection;
import weft.http.wire.HubEndPoint;
import weft.http.wire.Message;
import weft.http.wire.Receiver;
import weft.http.wire.RefusedException;
import weft.http.wire.Transfer;
import weft.hub.Clause;
import weft.hub.WaitQueue;

/**
 * A connection of Jetty's client. Jetty says too little of why a request has failed, so the transfers also hear of each frame,
 * just before Jetty acts on it.
 */
final class Http2Connection extends HttpConnection
        implements HTTP2Session.FrameListener, HTTP2Session.LifeCycleListener {
    /** Jetty ends the connection, for all who share it, over a head that is too large for it or for the server. */
    static final int LARGEST_REQUEST_HEAD = 16 * 1024;

    private interface News {
        void tell(Http2Transfer transfer) throws ProtocolException;
    }

    private final HubEndPoint socket;
    private final HttpClient client;
    private final Connection connection;
    private final HTTP2Session session;
    private final ReceiveWindow.Allowance windows;

    /** Those that expect more from the server or still send, by their streams' numbers, oldest first. */
    private final Map<Integer, Http2Transfer> transfers = new LinkedHashMap<>();

    private final WaitQueue opening = WaitQueue.external("an HTTP/2 server's settings");
    private boolean takesRequests;
    private @Nullable Http2Transfer sending;
    private int mostStreams = Integer.MAX_VALUE;

    private Http2Connection(
            HubEndPoint socket,
            HttpClient client,
            Connection connection,
            HTTP2Session session,
            ReceiveWindow.Allowance windows) {
        super(socket);
        this.socket = socket;
        this.client = client;
        this.connection = connection;
        this.session = session;
        this.windows = windows;
    }

    static HttpConnection open(
            HubEndPoint socket,
            HttpClient client,
            Connection connection,
            HTTP2Session session,
            ReceiveWindow.Allowance windows) {
        Http2Connection opened = new Http2Connection(socket, client, connection, session, windows);
        session.addEventListener(opened);
        ((FlowControl) session.getFlowControlStrategy()).whenStreamOpens(opened::onStream);
        opened.start();
        session.settings(new SettingsFrame(Map.of(SettingsFrame.ENABLE_PUSH, 0), false), Callback.NOOP);
        return opened;
    }

    @Override
    public boolean isHttp2() {
        return true;
    }

    @Override
    public boolean isOpen() {
        return super.isOpen() && !session.isClosed() && !connection.isClosed();
    }

    @Override
    public int capacity() {
        return mostStreams;
    }

    @Override
    public @Nullable Clause opening() {
        return takesRequests || !isOpen() ? null : opening.place();
    }

    @Override
    public void onClose(Session source) {
        opening.wakeAll();
    }

    @Override
    public Transfer send(Message message, Receiver receiver) {
        Http2Request request = new Http2Request(client, message, receiver);
        Http2Transfer transfer = new Http2Transfer(this, request, receiver, new ReceiveWindow(windows));
        int serversLimit = session.getGenerator().getHpackEncoder().getMaxHeaderListSize();
        if (request.headSize() > Math.min(serversLimit, LARGEST_REQUEST_HEAD)) {
            transfer.end(RefusedException.unfitForHttp2());
            return transfer;
        }
        // The pool keeps to the server's limit. Jetty would also count the streams whose resets it has yet to write.
        session.setMaxLocalStreams(-1);
        sending = transfer;
        connection.send(request, transfer);
        sending = null;
        if (!transfer.hasStream()) {
            transfer.end(
                    isOpen()
                            ? RefusedException.unfitForHttp2()
                            : tlsFailureOr(RefusedException.unread(ErrorCode.NO_ERROR.code)));
        }
        return transfer;
    }

    @Override
    public void onIncomingFrame(Session source, Frame frame) {
        switch (frame) {
            case DataFrame data -> tell(data.getStreamId(), transfer -> onData(transfer, data));
            case HeadersFrame headers -> tell(headers.getStreamId(), transfer -> transfer.onHeadersFrame(headers));
            case ResetFrame reset -> tell(reset.getStreamId(), transfer -> transfer.onReset(reset.getError()));
            case GoAwayFrame goAway -> {
                List.copyOf(transfers.keySet()).forEach(stream -> tell(stream, transfer -> transfer.onGoAway(goAway)));
                opening.wakeAll();
            }
            case SettingsFrame settings when !settings.isReply() -> onSettings(settings.getSettings());
            default -> {}
        }
    }

    @Override
    public void onOutgoingFrame(Session source, Frame frame) {
        if (frame instanceof HeadersFrame headers) {
            tell(headers.getStreamId(), Http2Transfer::onHeadSent);
        } else if (frame instanceof ResetFrame reset && reset.getError() != ErrorCode.CANCEL_STREAM_ERROR.code) {
            // Of some faults, Jetty tells only the server.
            tell(
                    reset.getStreamId(),
                    transfer ->
                            transfer.failSoon(StreamRecord.violation(ErrorCode.toString(reset.getError(), "error"))));
        }
    }

    /**
     * Ends the transfers that Jetty has failed, once it has delivered what came before. They end oldest first, since Jetty's own
     * order differs from run to run, and a simulation must repeat.
     */
    void endFailedSoon() {
        socket.execute(() -> List.copyOf(transfers.values()).forEach(Http2Transfer::endIfFailed));
    }

    void forget(HTTP2Stream stream) {
        transfers.remove(stream.getId());
    }

    @Override
    protected void abort(Throwable cause) {
        List.copyOf(transfers.values()).forEach(transfer -> transfer.onCut(cause));
        socket.closeAfter(() -> session.close(ErrorCode.NO_ERROR.code, null, Callback.NOOP));
        opening.wakeAll();
    }

    private void onStream(HTTP2Stream stream) {
        if (sending != null) {
            sending.begin(stream);
            transfers.put(stream.getId(), sending);
        }
    }

    private void onData(Http2Transfer transfer, DataFrame frame) throws ProtocolException {
        transfer.onDataFrame(frame);
        if (!frame.isEndStream()) { // So a response of one frame costs the others nothing.
            transfers.values().forEach(other -> other.onOvertaken(transfer, frame));
        }
    }

    private void onSettings(Map<Integer, Integer> settings) {
        int limit = settings.getOrDefault(SettingsFrame.MAX_CONCURRENT_STREAMS, mostStreams);
        mostStreams = limit < 0 ? Integer.MAX_VALUE : limit; // It is unsigned.
        if (mostStreams > 0) {
            takesRequests = true;
            opening.wakeAll();
        }
    }

    /** Jetty would only log what a listener throws. */
    private void tell(int stream, News news) {
        Http2Transfer transfer = transfers.get(stream);
        if (transfer != null) {
            try {
                news.tell(transfer);
            } catch (ProtocolException | RuntimeException | Error e) {
                transfer.end(e);
            }
        }
    }
}
