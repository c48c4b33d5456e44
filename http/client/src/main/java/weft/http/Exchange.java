package weft.http;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;
import weft.http.jetty.Message;
import weft.http.jetty.Receiver;
import weft.http.jetty.Transfer;
import weft.hub.WaitQueue;

/**
 * One request and its response, where Jetty's callbacks meet blocking code. Jetty's tasklet reads a little ahead of the
 * caller's, so a small response arrives whole and costs the caller a single wait.
 */
final class Exchange extends BodyStream implements Receiver {
    private static final int READ_AHEAD = 64 * 1024;

    /** Until the caller shows how it reads, so that little has to be copied if it wants the body whole. */
    private static final int FIRST_READ_AHEAD = 8 * 1024;

    /** A declared length is believed up to this, when room is made for a whole body. */
    private static final int MOST_BELIEVED = 4 << 20;

    private static final byte[] NOTHING = {};

    private final Call call;
    private final Route route;
    private final StallDetector stalls;
    private final WaitQueue progress = WaitQueue.external("an HTTP response");

    /** What has arrived and has not been read is from {@code start} to {@code end}. */
    private byte[] buffer = NOTHING;

    private int start;
    private int end;
    private int readAhead = FIRST_READ_AHEAD;
    private long bytesAllowed;
    private @Nullable Transfer transfer;
    private Reply.@Nullable Head head;
    private boolean complete;
    private boolean released;
    private boolean silent;
    private @Nullable Throwable failure;

    Exchange(Call call, Route route, Settings settings) {
        this.call = call;
        this.route = route;
        this.stalls = new StallDetector(settings);
    }

    /** Sends the request, and waits for the head of the response. */
    Reply.Head send(Message message) throws FetchException {
        transfer = route.connection().send(message, this);
        while (head == null) {
            awaitProgress();
        }
        return head;
    }

    /** Ends the caller's use of this exchange, and returns whether the connection can carry another. */
    boolean release() {
        released = true;
        return transfer != null
                && transfer.release()
                && !silent; // Otherwise the retry might go down the same dead connection.
    }

    @Override
    int readSome(byte[] bytes, int offset, int length) throws FetchException {
        if (!awaitSome()) {
            return -1;
        }
        int count = Math.min(length, end - start);
        System.arraycopy(buffer, start, bytes, offset, count);
        start += count;
        return count;
    }

    /** Has the rest arrive in the array that is returned, where the length is declared. */
    @Override
    public byte[] readAllBytes() throws IOException {
        checkReader();
        readAhead = Integer.MAX_VALUE;
        while (!complete) {
            awaitProgress();
        }
        byte[] all = start == 0 && end == buffer.length ? buffer : Arrays.copyOfRange(buffer, start, end);
        giveUpBuffer();
        return all;
    }

    /** Lends out what has arrived, with no copy. More may arrive while {@code out} blocks, and goes to another array. */
    @Override
    public long transferTo(OutputStream out) throws IOException {
        long total = 0;
        while (awaitSome()) {
            byte[] lent = buffer;
            int from = start;
            int count = end - start;
            giveUpBuffer();
            out.write(lent, from, count);
            total += count;
            buffer = end == 0 ? lent : buffer;
        }
        return total;
    }

    @Override
    public int available() {
        return end - start;
    }

    @Override
    public void headSent() {
        if (!released) {
            call.journal().sent();
        }
    }

    @Override
    public void sliceSent() {
        stalls.sentSome();
        progress.wakeOne();
    }

    @Override
    public void head(int status, String reason, HttpFields fields) {
        head = new Reply.Head(status, reason, fields, route.connection().isHttp2(), route.peer(), route.isPublic());
        // An encoded body is measured as it is decoded.
        bytesAllowed = fields.contains(HttpHeader.CONTENT_ENCODING)
                ? Long.MAX_VALUE
                : call.journal().maxBodySize();
        progress.wakeOne();
    }

    @Override
    public void content(ByteBuffer bytes) {
        int count = bytes.remaining();
        bytesAllowed -= count;
        try {
            if (bytesAllowed < 0) {
                fail(DecodedBody.tooLarge(call.journal().maxBodySize()));
            } else if (failure == null) {
                if (count > buffer.length - end) {
                    makeRoom(Math.addExact(end - start, count));
                }
                bytes.get(buffer, end, count);
                end += count;
            }
        } catch (OutOfMemoryError e) {
            failure = e;
        }
        bytes.position(bytes.limit());
        progress.wakeOne();
    }

    @Override
    public boolean isFull() {
        return end - start >= readAhead || failure != null;
    }

    @Override
    public void complete() {
        complete = failure == null;
        progress.wakeOne();
    }

    @Override
    public void fail(Throwable cause) {
        failure = failure != null ? failure : cause;
        progress.wakeOne();
    }

    private void makeRoom(int needed) {
        byte[] target = needed > buffer.length ? new byte[Math.max(needed, nextCapacity(needed))] : buffer;
        System.arraycopy(buffer, start, target, 0, end - start);
        buffer = target;
        end -= start;
        start = 0;
    }

    /** Double, or for a body that is wanted whole, as much of its declared length as is believed. */
    private int nextCapacity(int needed) {
        int doubled = (int) Math.min(2L * buffer.length, Integer.MAX_VALUE - 8);
        long declared = isWantedWhole()
                ? Decoding.declaredLength(Objects.requireNonNull(head).fields())
                : -1;
        return declared < needed ? doubled : (int) Math.min(declared, Math.max(doubled, MOST_BELIEVED));
    }

    private boolean isWantedWhole() {
        return readAhead > READ_AHEAD;
    }

    private void giveUpBuffer() {
        buffer = NOTHING;
        start = 0;
        end = 0;
    }

    /** Returns false at the end of the body. */
    private boolean awaitSome() throws FetchException {
        checkReader();
        readAhead = READ_AHEAD;
        while (start == end && !complete) {
            awaitProgress();
        }
        return start < end;
    }

    private void checkReader() {
        call.fiber().hub().requireFiber("A response body");
        if (released) {
            throw new IllegalStateException("A body can be read only while its handler runs");
        }
    }

    private void awaitProgress() throws FetchException {
        Transfer current = Objects.requireNonNull(transfer);
        if (failure == null) {
            current.resume(); // Over HTTP/2, this may deliver at once.
        }
        if (complete || (start < end && !isWantedWhole())) {
            return;
        }
        if (failure != null) {
            throw WireFault.inExchange(failure, current.bytesReceived() > 0, head != null);
        }
        silent = stalls.isSilent(current.bytesReceived());
        stalls.waited(call.journal().await(progress.place(), stalls.nextWaitLimit(current.bytesReceived())));
    }
}
