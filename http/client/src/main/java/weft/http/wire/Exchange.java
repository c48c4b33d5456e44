package weft.http.wire;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.eclipse.jetty.http.HttpFields;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.body.Content;
import weft.http.call.Fetch;
import weft.http.call.Option;
import weft.http.call.RealCall;
import weft.http.call.ReplyHead;
import weft.http.call.StopSignal;
import weft.http.call.TimeBudget;
import weft.http.call.Timeouts;
import weft.hub.CancelScope;
import weft.hub.Fiber;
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

    /** A server that echoes a streamed body reads no further until its answer is taken. So much of that is held. */
    private static final int MOST_WHILE_WRITING = 16 << 20;

    /** A server that has answered in full, and then takes nothing for so long, does not want the rest of the request. */
    private static final long LINGER_NANOS = 1_000_000_000;

    /** A writer that waits for its own source does not notice that the server has answered. After this, it is interrupted. */
    private static final long WRITER_GRACE_NANOS = 1_000_000_000;

    /** A request that was refused unread can be sent again, but only if its writer finishes. */
    private static final long REFUSED_WRITER_GRACE_NANOS = 30 * WRITER_GRACE_NANOS;

    /** A server may know nothing of Expect. After this, as in the JDK, the body goes out unasked. */
    private static final long CONTINUE_NANOS = 5_000_000_000L;

    /** To read this much for nothing costs less than a new connection. */
    private static final int MOST_DISCARDED = 512 * 1024;

    private final Fetch fetch;
    private final TimeBudget time;
    private final Route route;
    private final JettyOnHub jetty;
    private final ReplyHead.@Nullable Extras extras;

    private final StallDetector stalls;
    private final WaitQueue progress = WaitQueue.external("an HTTP response");

    private final BodyBuffer body = new BodyBuffer();

    private int readAhead = FIRST_READ_AHEAD;
    private long maxBodySize;
    private long bytesAllowed;
    /** Null once the request has been sent and answered, so that a response does not keep the request's body alive. */
    private @Nullable RealCall call;

    private @Nullable Transfer transfer;
    private @Nullable ReplyHead head;
    private volatile boolean complete;
    private volatile boolean released;
    private boolean silent;
    private boolean readBrokeOff;
    private boolean mayBePaused;
    private boolean discarding;
    private boolean continued;
    private boolean sending;
    private boolean writing;
    private volatile boolean used;
    private final AtomicReference<@Nullable CancelScope> writer = new AtomicReference<>();
    private @Nullable Runnable onComplete;
    private @Nullable Throwable failure;

    public Exchange(RealCall call, Route route, JettyOnHub jetty) {
        this.call = call;
        this.fetch = call.fetch();
        this.time = call.time();
        this.route = route;
        this.jetty = jetty;
        this.extras = call.request().has(Option.FOR_URL_CONNECTION) ? new ReplyHead.Extras() : null;
        this.stalls = new StallDetector(fetch.timeouts().untilHead(call.request()));
    }

    /** Queues the request on its connection. */
    public void start(Message message) {
        Upload upload = message.body();
        sending = upload != null;
        writing = upload != null && !upload.isFinished();
        transfer = route.connection().send(message, this);
    }

    /** Waits for 100 Continue, and returns whether to send the body. */
    public boolean awaitContinue() throws FetchException {
        for (long left = Math.min(CONTINUE_NANOS, stalls.idleNanos()); left > 0 && !continued && isUnanswered(); ) {
            left -= NetworkWait.await(time, progress.place(), left);
        }
        return isUnanswered();
    }

    /** Has a streamed body write itself, on the calling thread. */
    public void writeBody(Upload upload, Content content) throws FetchException {
        if (failure != null) {
            return; // So a body that can be written only once is still there for another connection.
        }
        try (CancelScope scope = CancelScope.enter()) {
            writer.set(scope);
            new BodySender(this, upload, jetty).send(content, scope);
        } finally {
            writer.set(null);
        }
    }

    /** Waits for the head of the response, and for the end of the request. */
    public ReplyHead awaitHead(@Nullable Upload upload) throws FetchException {
        sending &= upload != null && upload.isFinished();
        while (head == null) {
            awaitProgress();
        }
        while (wantsBody() && !isFull()) {
            awaitSending();
        }
        writing = false;
        call = null;
        return head;
    }

    /** Runs the action once all of the response has arrived, and the connection has no more to do. It may switch. */
    public void whenComplete(Runnable action) {
        if (complete) {
            action.run();
        } else {
            onComplete = action;
        }
    }

    /** Reads as far ahead as it would for a reader, though there may never be one. */
    public void prefetch() {
        readAhead = READ_AHEAD;
        Objects.requireNonNull(transfer).resume();
    }

    /** Whether its caller has read, written or waited since this was last asked. */
    public boolean wasUsedSinceLastSweep() {
        boolean wasUsed = used || progress.size() > 0;
        used = false;
        return wasUsed;
    }

    /** Fails later reads. Thread-safe. */
    @Override
    public void close() {
        released = true;
    }

    /** Has the rest of a closed response read and dropped, if that is little and saves the connection. Returns whether it does. */
    public boolean discardRest() {
        if (extras == null || head == null || onComplete == null || transfer == null || !transfer.isWorthFinishing()) {
            return false;
        }
        long left = head.declaredLength() - (maxBodySize - bytesAllowed);
        discarding = left > 0
                && left <= MOST_DISCARDED
                && failure == null
                && !readBrokeOff
                && fetch.cancellation().aborts().stream().noneMatch(StopSignal::hasFired);
        if (discarding) {
            body.dropArrived();
            transfer.resume();
        }
        return discarding;
    }

    /** Ends its use of the connection, and returns whether that can carry another request. After a silence it may be dead. */
    public boolean leaveConnection() {
        boolean reusable = transfer != null && transfer.release() && !silent;
        transfer = null;
        progress.wakeAll();
        return reusable;
    }

    @Override
    protected int readSome(byte[] bytes, int offset, int length) throws FetchException {
        return takeSome() ? body.readTaken(bytes, offset, length) : -1;
    }

    /** Has the rest arrive in the array that is returned, where the length is declared. */
    @Override
    public byte[] readAllBytes() throws IOException {
        checkOpen();
        if (body.takenBytes() > 0) {
            return super.readAllBytes();
        }
        onHubUnlessComplete(() -> {
            readAhead = Integer.MAX_VALUE;
            awaitWhile(() -> !complete);
        });
        return body.takeArrived();
    }

    /** Hands over what has arrived, with no copy. */
    @Override
    public long transferTo(OutputStream out) throws IOException {
        long total = 0;
        while (takeSome()) {
            total += body.writeTakenTo(out);
        }
        return total;
    }

    @Override
    public int available() {
        int ready = body.takenBytes() + body.arrivedBytes();
        if (ready == 0 && !complete) {
            letMoreArrive();
            return body.arrivedBytes();
        }
        return ready;
    }

    @Override
    public void continued() {
        continued = true;
        progress.wakeOne();
    }

    @Override
    public ReplyHead.@Nullable Extras extras() {
        return extras;
    }

    @Override
    public void headSent() {
        if (!released && call != null) {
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
        stopWriterSoon();
        if (head != null || writing) {
            progress.wakeOne();
        }
    }

    @Override
    public void head(int status, String reason, HttpFields fields) {
        RealCall asked = Objects.requireNonNull(call);
        head = route.headOf(status, reason, fields, extras);
        maxBodySize = asked.maxBodySize(head);
        // An encoded body is measured as it is decoded.
        bytesAllowed = asked.isDecoded(head) ? Long.MAX_VALUE : maxBodySize;
        boolean events = asked.isEventStream(head);
        Timeouts forBody = fetch.timeouts().forBody(asked.request(), events);
        stalls.setTimeouts(forBody);
        if (events) {
            time.limitTo(forBody.attempt());
        }
        if (!wantsBody()) {
            stopWriterSoon();
        }
        progress.wakeOne();
    }

    @Override
    public void content(ByteBuffer bytes) {
        bytesAllowed -= bytes.remaining();
        try {
            if (bytesAllowed < 0) {
                fail(WireFault.tooLarge(maxBodySize));
            } else if (failure == null && !discarding) {
                body.add(bytes, isWantedWhole() ? Objects.requireNonNull(head).declaredLength() : -1);
            }
        } catch (OutOfMemoryError e) {
            failure = e;
        }
        bytes.position(bytes.limit());
        progress.wakeOne();
    }

    @Override
    public boolean isFull() {
        return body.arrivedBytes() >= (writing ? MOST_WHILE_WRITING : readAhead) || failure != null;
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
        stopWriterSoon();
        progress.wakeOne();
    }

    /** An early success leaves the server reading. Any other answer refuses the request. */
    boolean wantsBody() {
        return sending && !released && failure == null && (head == null || head.status() < 300);
    }

    boolean wasRefused() {
        return !released && failure instanceof RefusedException;
    }

    /** Waits for the connection to take more of the request's body. */
    void awaitSending() throws FetchException {
        if (isFull()) {
            throw new FetchException(Code.TOO_LARGE, "The server sends over 16 MiB before it has read the request");
        }
        if (!complete) {
            awaitServer();
        } else if (stalls.silentNanos() < LINGER_NANOS) {
            stalls.waited(NetworkWait.await(time, progress.place(), LINGER_NANOS));
        } else {
            sending = false;
        }
    }

    private boolean isUnanswered() {
        return head == null && failure == null;
    }

    /** A reader that polls never waits, so it neither resumes the transfer nor lets its hub run. */
    private void letMoreArrive() {
        markUsed();
        if (mayBePaused) {
            mayBePaused = false;
            jetty.post(() -> Optional.ofNullable(transfer).ifPresent(Transfer::resume));
        }
        Fiber fiber = Fiber.currentOrNull();
        if (fiber != null && fetch.mayBeLeftOpen()) {
            fiber.yieldTurn();
        }
    }

    private boolean isWantedWhole() {
        return readAhead > READ_AHEAD;
    }

    /** Returns false at the end of the body. */
    private boolean takeSome() throws FetchException {
        checkOpen();
        markUsed();
        if (body.takenBytes() > 0) {
            return true;
        }
        if (!onHubUnlessComplete(this::awaitAndSwapBuffers)) {
            body.swap();
        }
        return body.takenBytes() > 0;
    }

    /** Once the response is complete, the hub no longer touches its buffer, and may be gone. Returns whether the work ran. */
    private boolean onHubUnlessComplete(Weft.Action<FetchException> work) throws FetchException {
        try {
            return !complete
                    && jetty.call(() -> {
                        work.run();
                        return true;
                    });
        } catch (FetcherClosedException e) {
            if (complete) {
                return false;
            }
            throw e;
        }
    }

    private void awaitAndSwapBuffers() throws FetchException {
        fetch.cancellation().throwIfCancelled();
        readAhead = READ_AHEAD;
        awaitWhile(() -> body.arrivedBytes() == 0 && !complete);
        body.swap();
        mayBePaused = true;
    }

    private void awaitWhile(BooleanSupplier condition) throws FetchException {
        if (condition.getAsBoolean()) {
            readBrokeOff = true;
            fetch.cancellation().guard(() -> {
                while (condition.getAsBoolean()) {
                    awaitProgress();
                }
            });
            readBrokeOff = false;
        }
    }

    private void stopWriterSoon() {
        if (writing) {
            AtomicReference<@Nullable CancelScope> scope = writer; // The timer must not keep this exchange alive.
            long grace = wasRefused() ? REFUSED_WRITER_GRACE_NANOS : WRITER_GRACE_NANOS;
            jetty.schedule(() -> Optional.ofNullable(scope.get()).ifPresent(CancelScope::cancel), grace);
        }
    }

    void markUsed() {
        if (!used) {
            used = true;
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
        if (complete || (body.arrivedBytes() > 0 && !isWantedWhole())) {
            return;
        }
        if (failure != null) {
            throw WireFault.inExchange(failure, current.bytesReceived() > 0, head != null);
        }
        awaitServer();
    }

    private void awaitServer() throws FetchException {
        Transfer current = Objects.requireNonNull(transfer);
        long received = current.bytesReceived();
        stalls.othersWentAhead(current.bytesAhead());
        markUsed();
        silent = stalls.isSilent(received);
        stalls.waited(NetworkWait.await(time, progress.place(), stalls.nextWaitLimit(received)));
    }
}
