package weft.http.wire;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.eclipse.jetty.http.HttpFields;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.call.RealCall;
import weft.http.call.ReplyHead;
import weft.http.call.TimeoutPolicy;
import weft.http.call.Timeouts;
import weft.hub.WaitQueue;

/**
 * One request and its response, where Jetty's callbacks meet blocking code. Jetty's tasklet reads a little ahead of the
 * caller's, so a small response arrives whole and costs the caller a single wait.
 *
 * <p>Any thread may read the body, one at a time. It takes all that has arrived in one visit to the hub, and needs none once
 * the response is complete.
 */
public final class Exchange extends BodyStream implements Receiver {
    private static final int READ_AHEAD = 64 * 1024;

    /** Until the caller shows how it reads, so that little has to be copied if it wants the body whole. */
    private static final int FIRST_READ_AHEAD = 8 * 1024;

    /** A declared length is believed up to this, when room is made for a whole body. */
    private static final int MOST_BELIEVED = 4 << 20;

    /** A server that echoes a streamed body reads no further until its answer is taken. So much of that is held. */
    private static final int MOST_WHILE_WRITING = 16 << 20;

    /** A server that has answered in full, and then takes nothing for so long, does not want the rest of the request. */
    private static final long LINGER_NANOS = 1_000_000_000;

    private static final byte[] NOTHING = {};

    private final RealCall call;
    private final Route route;
    private final JettyOnHub jetty;
    private final TimeoutPolicy timeouts;
    private final StallDetector stalls;
    private final WaitQueue progress = WaitQueue.external("an HTTP response");

    /** The reader's own: what it has taken over, and has yet to read. */
    private ByteBuffer taken = ByteBuffer.wrap(NOTHING);

    /** What has arrived and has not been taken is in here, up to {@code end}. */
    private byte[] buffer = NOTHING;

    private int end;
    private int readAhead = FIRST_READ_AHEAD;
    private long bytesAllowed;
    private @Nullable Transfer transfer;
    private @Nullable ReplyHead head;
    private volatile boolean complete;
    private boolean released;
    private boolean silent;
    private boolean sending;
    private boolean writing;
    private volatile boolean attended;
    private Runnable onBodyUnwanted = () -> {};
    private @Nullable Runnable onComplete;
    private @Nullable Throwable failure;

    public Exchange(RealCall call, Route route, JettyOnHub jetty, TimeoutPolicy timeouts) {
        this.call = call;
        this.route = route;
        this.jetty = jetty;
        this.timeouts = timeouts;
        this.stalls = new StallDetector(timeouts.untilHead(call.request()));
    }

    /** Sends the request, and waits for the head of the response. */
    public ReplyHead send(Message message) throws FetchException {
        Upload upload = message.body();
        sending = upload != null;
        transfer = route.connection().send(message, this);
        if (upload != null && !upload.isFinished()) {
            writing = true;
            new BodySender(this, upload, jetty)
                    .send(Objects.requireNonNull(call.request().body()).content());
            sending &= upload.isFinished();
        }
        while (head == null) {
            awaitProgress();
        }
        while (wantsBody() && !isFull()) {
            awaitSending();
        }
        writing = false;
        return head;
    }

    /** Runs the action once all of the response has arrived, and the connection has no more to do. It may switch. */
    public void whenComplete(Runnable action) {
        readAhead = READ_AHEAD;
        if (complete) {
            action.run();
        } else {
            onComplete = action;
            Objects.requireNonNull(transfer).resume();
        }
    }

    /** Whether its caller has read, written or waited since this was last asked. */
    public boolean takeAttendance() {
        boolean present = attended || progress.size() > 0;
        attended = false;
        return present;
    }

    /** Ends the caller's use of this exchange. */
    public void release() {
        released = true;
        progress.wakeAll();
    }

    /** Ends its use of the connection, and returns whether that can carry another. After a silence it may be dead. */
    public boolean leaveConnection() {
        return transfer != null && transfer.release() && !silent;
    }

    /** Fails a read that waits. For any thread. */
    public void abort() {
        if (!complete) {
            jetty.post(() -> fail(new FetchException(Code.TRUNCATED, "The response was closed")));
        }
    }

    @Override
    protected int readSome(byte[] bytes, int offset, int length) throws FetchException {
        if (!takeSome()) {
            return -1;
        }
        int count = Math.min(length, taken.remaining());
        taken.get(bytes, offset, count);
        return count;
    }

    /** Has the rest arrive in the array that is returned, where the length is declared. */
    @Override
    public byte[] readAllBytes() throws IOException {
        checkOpen();
        if (taken.hasRemaining() || !isAtHand()) {
            return super.readAllBytes();
        }
        readAhead = Integer.MAX_VALUE;
        while (!complete) {
            awaitProgress();
        }
        byte[] all = end == buffer.length ? buffer : Arrays.copyOf(buffer, end);
        buffer = NOTHING;
        end = 0;
        return all;
    }

    /** Hands over what has arrived, with no copy. */
    @Override
    public long transferTo(OutputStream out) throws IOException {
        long total = 0;
        while (takeSome()) {
            int from = taken.position();
            int count = taken.remaining();
            taken.position(taken.limit());
            out.write(taken.array(), from, count);
            total += count;
        }
        return total;
    }

    @Override
    public int available() {
        return taken.remaining() + (isAtHand() ? end : 0);
    }

    @Override
    public void headSent() {
        if (!released) {
            call.attempt().sent();
        }
    }

    @Override
    public void sliceSent() {
        stalls.sentSome();
        progress.wakeOne();
    }

    @Override
    public void sendingEnded() {
        sending = false;
        onBodyUnwanted.run();
        if (head != null || writing) {
            progress.wakeOne();
        }
    }

    @Override
    public void head(int status, String reason, HttpFields fields) {
        head = route.headOf(status, reason, fields);
        // An encoded body is measured as it is decoded.
        bytesAllowed = call.isDecoded(head) ? Long.MAX_VALUE : call.maxBodySize(head);
        boolean events = call.isEventStream(head);
        Timeouts forBody = timeouts.forBody(call.request(), events);
        stalls.setTimeouts(forBody);
        if (events) {
            call.time().limitTo(forBody.attempt());
        }
        if (!wantsBody()) {
            onBodyUnwanted.run();
        }
        progress.wakeOne();
    }

    @Override
    public void content(ByteBuffer bytes) {
        int count = bytes.remaining();
        bytesAllowed -= count;
        try {
            if (bytesAllowed < 0) {
                fail(WireFault.tooLarge(call.maxBodySize(Objects.requireNonNull(head))));
            } else if (failure == null) {
                if (count > buffer.length - end) {
                    makeRoom(Math.addExact(end, count));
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
        return end >= (writing ? MOST_WHILE_WRITING : readAhead) || failure != null;
    }

    @Override
    public void complete() {
        complete = failure == null;
        if (complete && onComplete != null) {
            jetty.schedule(onComplete, 0);
        }
        progress.wakeOne();
    }

    @Override
    public void fail(Throwable cause) {
        failure = failure != null ? failure : cause;
        onBodyUnwanted.run();
        progress.wakeOne();
    }

    /** An early success leaves the server reading. Any other answer refuses the request. */
    boolean wantsBody() {
        return sending && !released && failure == null && (head == null || head.status() < 300);
    }

    /** The action must not switch. */
    void whenBodyIsUnwanted(Runnable action) {
        onBodyUnwanted = action;
    }

    /** Waits for the connection to take more of the request's body. */
    void awaitSending() throws FetchException {
        if (isFull()) {
            throw new FetchException(Code.TOO_LARGE, "The server sends over 16 MiB before it has read the request");
        }
        if (!complete) {
            awaitServer();
        } else if (stalls.silentNanos() < LINGER_NANOS) {
            stalls.waited(NetworkWait.await(call.time(), progress.place(), LINGER_NANOS));
        } else {
            sending = false;
        }
    }

    private void makeRoom(int needed) {
        buffer = Arrays.copyOf(buffer, Math.max(needed, nextCapacity(needed)));
    }

    /** Double, or for a body that is wanted whole, as much of its declared length as is believed. */
    private int nextCapacity(int needed) {
        int doubled = (int) Math.min(2L * buffer.length, Integer.MAX_VALUE - 8);
        long declared = isWantedWhole() ? Objects.requireNonNull(head).declaredLength() : -1;
        return declared < needed ? doubled : (int) Math.min(declared, Math.max(doubled, MOST_BELIEVED));
    }

    private boolean isWantedWhole() {
        return readAhead > READ_AHEAD;
    }

    /** Returns false at the end of the body. */
    private boolean takeSome() throws FetchException {
        checkOpen();
        attend();
        if (taken.hasRemaining()) {
            return true;
        }
        if (isAtHand()) {
            swapBuffers();
        } else {
            jetty.awaitAtHome(this::swapBuffers);
        }
        return taken.hasRemaining();
    }

    /** Whether the caller may touch what has arrived. */
    private boolean isAtHand() {
        return complete || jetty.isAtHome();
    }

    /** Waits for some of the body, and has the rest arrive in the array that the reader has emptied. */
    private void swapBuffers() throws FetchException {
        checkDeadline();
        readAhead = READ_AHEAD;
        while (end == 0 && !complete) {
            awaitProgress();
        }
        byte[] emptied = taken.array();
        taken = ByteBuffer.wrap(buffer, 0, end);
        buffer = emptied;
        end = 0;
    }

    void attend() {
        if (!attended) {
            attended = true;
        }
    }

    private void checkOpen() {
        if (released) {
            throw new IllegalStateException("The reply is closed");
        }
    }

    private void awaitProgress() throws FetchException {
        checkOpen();
        Transfer current = Objects.requireNonNull(transfer);
        if (failure == null) {
            current.resume(); // Over HTTP/2, this may deliver at once.
        }
        if (complete || (end > 0 && !isWantedWhole())) {
            return;
        }
        if (failure != null) {
            throw WireFault.inExchange(failure, current.bytesReceived() > 0, head != null);
        }
        awaitServer();
    }

    private void awaitServer() throws FetchException {
        checkDeadline();
        long received = Objects.requireNonNull(transfer).bytesReceived();
        attend();
        silent = stalls.isSilent(received);
        long limit = Math.min(stalls.nextWaitLimit(received), call.deadline().nanosLeft());
        stalls.waited(NetworkWait.await(call.time(), progress.place(), limit));
    }

    private void checkDeadline() throws FetchException {
        if (!complete && call.deadline().hasPassed()) {
            throw WireFault.pastDeadline(call.deadline());
        }
    }
}
