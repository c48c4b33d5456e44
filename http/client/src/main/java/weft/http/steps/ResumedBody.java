package weft.http.steps;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.wire.BodyStream;
import weft.http.wire.WireFault;
import weft.hub.Outcome;

/** A body that asks for its own rest after each break. See {@link RangedResume}. */
final class ResumedBody extends BodyStream {
    /** Otherwise a server that drips would never be given up. */
    private static final int LEAST_PROGRESS_IF_SLOW = 1 << 20;

    static final int TAIL = 1024;

    private final RealCall call;
    private final FileVersion version;
    private final Retries retries;
    private final Weft.Mapper<Long, RealReply, FetchException> askFrom;
    private RealReply current;
    private @Nullable FetchException failure;
    private long leastLength;
    private long position;
    private long positionAtLastBreak;

    /** The last bytes before the position, at its end. A part that begins earlier must repeat them. */
    private final byte[] tail = new byte[TAIL];

    private int tailLength;

    private long endOfPart = Long.MAX_VALUE;

    ResumedBody(
            RealCall call,
            RealReply first,
            FileVersion version,
            Retries retries,
            Weft.Mapper<Long, RealReply, FetchException> askFrom) {
        this.call = call;
        this.current = first;
        this.version = version;
        this.leastLength = version.length();
        this.retries = retries;
        this.askFrom = askFrom;
    }

    @Override
    protected int readSome(byte[] bytes, int offset, int length) throws FetchException {
        while (failure == null) {
            try {
                int count = readFromCurrent(bytes, offset, length);
                if (position <= endOfPart) {
                    return count;
                }
                // The part was not what its header said, so its earlier bytes are suspect too.
                failure = restart(false, null);
            } catch (FetchException broken) {
                failure = resume(broken);
            }
        }
        throw failure;
    }

    /** Returns whether the reply brings the rest from that position. */
    boolean startAt(long start, byte[] lastBytes, RealReply reply) throws FetchException {
        remember(lastBytes, 0, lastBytes.length);
        position = start;
        positionAtLastBreak = start;
        return goOnWith(reply);
    }

    @Override
    public void close() {
        current.close();
    }

    private int readFromCurrent(byte[] bytes, int offset, int length) throws FetchException {
        int count;
        try {

            count = current.body().read(bytes, offset, length);
        } catch (IOException e) {
            throw Outcome.rethrow(e);
        }
        if (count < 0 && position < leastLength) {
            throw new FetchException(Code.TRUNCATED, "The server has sent only a part of the file");
        }
        position += Math.max(count, 0);
        remember(bytes, offset, Math.max(count, 0));
        long limit = call.maxBodySize(current.head());
        if (position > limit && !call.isDecoded(current.head())) {
            throw WireFault.tooLarge(limit);
        }
        return count;
    }

    /** Returns null once there is a reply that goes on from here, or else what ends this body. */
    private @Nullable FetchException resume(FetchException broken) {
        current.close();
        if (position - positionAtLastBreak > (WireFault.isSlowness(broken) ? LEAST_PROGRESS_IF_SLOW : 0)) {
            call.retries().madeProgress();
        }
        positionAtLastBreak = position;
        for (FetchException cause = broken; ; ) {
            if (!retries.isRetried(call, cause)) {
                return cause;
            }

            try {
                RealReply next = askFrom.apply(position);
                if (next.closedOnFailure(() -> goOnWith(next))) {
                    return null;
                }
                next.close();
                if (!retries.isWorthRetrying(next.head())) {
                    return restart(version.hasChangedIn(next.head()), broken);
                }
            } catch (FetchException e) {
                cause = e;
            }
        }
    }

    private FetchException restart(boolean fileChanged, @Nullable FetchException cause) {
        call.retries().countRestart(fileChanged);
        return new FetchException(
                Code.TRUNCATED,
                "The response broke off, and the file has changed or its server does not resume",
                cause);
    }

    private boolean goOnWith(RealReply next) throws FetchException {
        ContentRange part = version.partIn(next.head());
        if (part == null || part.start() > position || !repeatsTail(next.body(), position - part.start())) {
            return false;
        }
        current = next;
        leastLength = Math.max(leastLength, Math.max(part.total(), part.end()));
        endOfPart = part.end();
        return true;
    }

    /** Reads past the bytes that have come before. */
    private boolean repeatsTail(InputStream part, long overlap) throws FetchException {
        int compared = (int) Math.min(overlap, tailLength);
        try {
            part.skipNBytes(overlap - compared);
            return Arrays.equals(part.readNBytes(compared), Arrays.copyOfRange(tail, TAIL - compared, TAIL));
        } catch (IOException e) {
            throw e instanceof FetchException known
                    ? known
                    : new FetchException(Code.TRUNCATED, "The response broke off", e);
        }
    }

    private void remember(byte[] bytes, int offset, int count) {
        int kept = Math.min(count, TAIL);
        System.arraycopy(tail, kept, tail, 0, TAIL - kept);
        System.arraycopy(bytes, offset + count - kept, tail, TAIL - kept, kept);
        tailLength = Math.min(TAIL, tailLength + kept);
    }
}
