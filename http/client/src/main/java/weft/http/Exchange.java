package weft.http;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.eclipse.jetty.client.HttpResponseException;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.Response;
import org.eclipse.jetty.client.Result;
import org.eclipse.jetty.client.transport.HttpResponse;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException.Code;
import weft.http.jetty.Link;
import weft.hub.Clause;
import weft.hub.Hub;
import weft.hub.WaitQueue;

/**
 * One request and its response, where Jetty's callbacks meet blocking code. Jetty's tasklet reads a little ahead of the
 * caller's, so a small response arrives whole and costs the caller a single wait.
 */
final class Exchange extends BodyStream
        implements Response.HeaderListener, Response.ContentSourceListener, Response.CompleteListener, Runnable {
    private static final int READ_AHEAD = 64 * 1024;

    private final Call call;
    private final Link link;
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
    private @Nullable Throwable failure;

    Exchange(Call call, Link link) {
        this.call = call;
        this.link = link;
        this.receivedBefore = link.bytesReceived();
    }

    /**
     * Sends the request, and waits for the head of the response.
     *
     * @param handshakeDeadline when a TLS handshake that is still going on has taken too long
     */
    Response send(Request request, long handshakeDeadline) throws FetchException {
        link.send(request, this);
        while (head == null) {
            long limit = link.isHandshaking() ? handshakeDeadline - System.nanoTime() : Long.MAX_VALUE;
            if (limit <= 0) {
                throw new FetchException(Code.TIMEOUT, "The TLS handshake timed out");
            }
            awaitProgress(limit);
        }
        return head;
    }

    boolean heardNothing() {
        return link.bytesReceived() == receivedBefore;
    }

    /** Ends the caller's use of this exchange, and returns whether the connection can carry another. */
    boolean release() {
        released = true;
        return complete && head != null && head.getStatus() != 101 && link.isOpen();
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
    public void onComplete(Result result) {
        failure = result.getResponseFailure();
        complete = failure == null;
        progress.wakeOne();
    }

    private void keep(ByteBuffer content) {
        if (content.hasRemaining()) {
            byte[] piece = new byte[content.remaining()];
            content.get(piece);
            pieces.add(piece);
            buffered += piece.length;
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
                awaitProgress(Long.MAX_VALUE);
            }
        }
        return true;
    }

    private void awaitProgress(long limitNanos) throws FetchException {
        if (failure != null) {
            throw explain(failure);
        }
        Hub hub = call.fiber().hub();
        Clause timer = hub.ioTimers().after(Math.min(limitNanos, call.journal().nanosLeft()));
        hub.requireFiber("A response body").await(progress.place().or(timer));
    }

    private FetchException explain(Throwable cause) {
        if (cause instanceof TimeoutException) {
            return new FetchException(Code.TIMEOUT, "The server has sent nothing for too long", cause);
        }
        if (cause instanceof HttpResponseException && cause.getCause() instanceof HttpException violation) {
            return new FetchException(Code.PROTOCOL, "The answer is not valid HTTP: " + violation.getReason(), cause);
        }
        if (cause instanceof SSLException && head == null) {
            return new FetchException(Code.TLS, "TLS failed: " + cause.getMessage(), cause);
        }
        if (!(cause instanceof IOException)) {
            return new FetchException(Code.PROTOCOL, "The exchange failed: " + cause, cause);
        }
        return heardNothing()
                ? new FetchException(Code.CONNECT, "The server closed the connection without an answer", cause)
                : new FetchException(Code.TRUNCATED, "The connection ended before the response did", cause);
    }
}
