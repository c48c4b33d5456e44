package weft.http;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import javax.net.ssl.SSLException;
import org.eclipse.jetty.client.HttpResponseException;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.Response;
import org.eclipse.jetty.client.Result;
import org.eclipse.jetty.client.RetryableRequestException;
import org.eclipse.jetty.client.transport.HttpResponse;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException.Code;
import weft.http.jetty.Link;
import weft.hub.WaitQueue;

/**
 * One request and its response, where Jetty's callbacks meet blocking code. Jetty's tasklet reads a little ahead of the
 * caller's, so a small response arrives whole and costs the caller a single wait.
 */
final class Exchange extends BodyStream
        implements Request.CommitListener,
                Request.ContentListener,
                Response.HeaderListener,
                Response.ContentSourceListener,
                Response.SuccessListener,
                Response.FailureListener,
                Response.CompleteListener,
                Runnable {
    private static final int READ_AHEAD = 64 * 1024;

    private final Call call;
    private final Link link;
    private final Pace pace;
    private final long receivedBefore;
    private final WaitQueue progress = WaitQueue.external("an HTTP response");
    private final ArrayDeque<byte[]> pieces = new ArrayDeque<>(2);
    private final List<HttpField> codings = new ArrayList<>();
    private int consumedOfFirst;
    private int buffered;
    private @Nullable Response head;
    private Content.@Nullable Source source;
    private boolean paused;
    private boolean complete;
    private boolean released;
    private boolean succeeded;
    private boolean silent;
    private long contentReceived;
    private @Nullable Request request;
    private @Nullable Throwable failure;

    Exchange(Call call, Link link, Settings settings) {
        this.call = call;
        this.link = link;
        this.receivedBefore = link.bytesReceived();
        this.pace = new Pace(settings);
    }

    /** Sends the request, and waits for the head of the response. */
    Response send(Request outgoing) throws FetchException {
        request = outgoing.onRequestCommit(this);
        link.send(outgoing.getBody() == null ? outgoing : outgoing.onRequestContent(this), this);
        while (head == null) {
            awaitProgress();
        }
        return head;
    }

    /** Whether an HTTP/2 server has said that it did not act on the request. */
    boolean wasRefused() {
        return failure instanceof RetryableRequestException;
    }

    boolean wantsHttp1() {
        return link.isHttp2() && failure != null && "http_1_1_required_error".equals(failure.getMessage());
    }

    /** Ends the caller's use of this exchange, and returns whether the connection can carry another. */
    boolean release() {
        released = true;
        if (!link.isHttp2()) {
            return succeeded && head != null && head.getStatus() != 101;
        }
        if (!succeeded && request != null) {
            var _ = request.abort(new CancellationException());
        }
        return !silent; // Otherwise the retry might go down the same dead connection.
    }

    @Override
    int readSome(byte[] bytes, int offset, int length) throws FetchException {
        if (!awaitContent()) {
            return -1;
        }
        byte[] first = pieces.getFirst();
        int count = Math.min(length, first.length - consumedOfFirst);
        System.arraycopy(first, consumedOfFirst, bytes, offset, count);
        consumedOfFirst += count;
        buffered -= count;
        if (consumedOfFirst == first.length) {
            pieces.removeFirst();
            consumedOfFirst = 0;
        }
        return count;
    }

    /** Joins the pieces with one copy, or none where there is only one. */
    @Override
    public byte[] readAllBytes() throws IOException {
        if (consumedOfFirst > 0) {
            return super.readAllBytes();
        }
        List<byte[]> all = new ArrayList<>(1);
        int size = 0;
        while (awaitContent()) {
            byte[] piece = pieces.removeFirst();
            buffered -= piece.length;
            size = Math.addExact(size, piece.length);
            all.add(piece);
        }
        if (all.size() == 1) {
            return all.getFirst();
        }
        ByteBuffer joined = ByteBuffer.allocate(size);
        all.forEach(joined::put);
        return joined.array();
    }

    @Override
    public int available() {
        return buffered;
    }

    /** Jetty would parse a list of codings, and lose the exchange over an odd one. So it does not get to see any. */
    @Override
    public boolean onHeader(Response response, HttpField field) {
        if (field.getHeader() != HttpHeader.CONTENT_ENCODING) {
            return true;
        }
        codings.add(field);
        return false;
    }

    @Override
    public void onContentSource(Response response, Content.Source content) {
        codings.forEach(((HttpResponse) response)::addHeader);
        head = response;
        source = content;
        run();
    }

    /** Reads ahead. Jetty calls this when there is more. */
    @Override
    public void run() {
        Content.Source content = Objects.requireNonNull(source);
        progress.wakeOne();
        while (buffered < READ_AHEAD) {
            Content.Chunk chunk = content.read();
            if (chunk == null) {
                content.demand(this);
                return;
            }
            if (Content.Chunk.isFailure(chunk)) {
                content.fail(chunk.getFailure());
                return;
            }
            keep(chunk.getByteBuffer());
            chunk.release();
            if (chunk.isLast()) {
                return;
            }
        }
        paused = true;
    }

    @Override
    public void onCommit(Request sent) {
        if (!released) {
            call.journal().sent();
        }
    }

    @Override
    public void onContent(Request sent, ByteBuffer slice) {
        pace.sentSome();
        progress.wakeOne();
    }

    /** A server can have answered in full before it has read all of the request. */
    @Override
    public void onSuccess(Response response) {
        complete = true;
        progress.wakeOne();
    }

    @Override
    public void onFailure(Response response, Throwable cause) {
        failure = cause;
        progress.wakeOne();
    }

    @Override
    public void onComplete(Result result) {
        succeeded = result.isSucceeded();
    }

    /** Over HTTP/1 this counts the head too, which a server can drip as well. */
    private long bytesReceived() {
        return link.isHttp2() ? contentReceived + (head == null ? 0 : 1) : link.bytesReceived() - receivedBefore;
    }

    private void keep(ByteBuffer content) {
        if (content.hasRemaining()) {
            byte[] piece = new byte[content.remaining()];
            content.get(piece);
            pieces.add(piece);
            buffered += piece.length;
            contentReceived += piece.length;
        }
    }

    /** Returns false at the end of the body. */
    private boolean awaitContent() throws FetchException {
        call.fiber().hub().requireFiber("A response body");
        if (released) {
            throw new IllegalStateException("A body can be read only while its handler runs");
        }
        while (pieces.isEmpty()) {
            if (complete) {
                return false;
            }
            if (paused && failure == null) {
                paused = false;
                Objects.requireNonNull(source).demand(this);
            } else {
                awaitProgress();
            }
        }
        return true;
    }

    private void awaitProgress() throws FetchException {
        if (failure != null) {
            throw explain(failure);
        }
        silent = pace.isSilent(bytesReceived());
        pace.waited(call.journal().await(progress.place(), pace.patience(bytesReceived())));
    }

    private FetchException explain(Throwable cause) {
        if (cause instanceof HttpResponseException && cause.getCause() instanceof HttpException violation) {
            return new FetchException(Code.PROTOCOL, "The answer is not valid HTTP: " + violation.getReason(), cause);
        }
        if (cause instanceof SSLException && head == null) {
            return new FetchException(Code.TLS, "TLS failed: " + cause.getMessage(), cause);
        }
        if (!(cause instanceof IOException) && !wasRefused()) {
            return new FetchException(
                    Code.PROTOCOL,
                    "The answer is not valid HTTP: " + cause.getClass().getSimpleName(),
                    cause);
        }
        return bytesReceived() == 0
                ? new FetchException(Code.CONNECT, "The server closed the connection without an answer", cause)
                : new FetchException(Code.TRUNCATED, "The connection ended before the response did", cause);
    }
}
