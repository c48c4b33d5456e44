package weft.http.wire;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.body.ByteContent;
import weft.http.body.Content;

/** The slices of a request's body that are ready, on their way from the caller to the connection. Confined to one hub. */
public final class Upload {
    /** A body goes out in slices, so that its progress shows. */
    static final int SLICE = 64 * 1024;

    private static final int MOST_WAITING = 4;
    private static final int MOST_COPIED = MOST_WAITING * SLICE;

    private final long length;
    private final ArrayDeque<ByteBuffer> slices = new ArrayDeque<>(MOST_WAITING);
    private Runnable onMore = () -> {};
    private boolean finished;

    /** A copy of a streamed body while that is small, since a server may refuse the request unread. */
    private @Nullable ByteArrayOutputStream copy;

    private Upload(long length) {
        this.length = length;
    }

    /** Content that is in memory is all ready at once. */
    public static Upload of(Content content) throws FetchException {
        try {
            Upload upload = new Upload(content.length());
            if (content instanceof ByteContent(byte[] bytes)) {
                return upload.finishedWith(bytes);
            }
            upload.copy = new ByteArrayOutputStream(0);
            return upload;
        } catch (IOException e) {
            throw WireFault.unreadableBody(e);
        }
    }

    /** Whether it is a streamed body that was small, and has been written whole. */
    public boolean isKept() {
        return finished && copy != null;
    }

    /** A body that {@linkplain #isKept is kept}, once more. */
    public Upload again() {
        return new Upload(length).finishedWith(Objects.requireNonNull(copy).toByteArray());
    }

    /** May be {@link Content#UNKNOWN_LENGTH}. */
    public long length() {
        return length;
    }

    /** The next slice, if one is ready. */
    public @Nullable ByteBuffer take() {
        return slices.poll();
    }

    public boolean isAllTaken() {
        return finished && slices.isEmpty();
    }

    /** The listener is told of each new slice, and of the end. It must not switch. */
    public void whenMore(Runnable listener) {
        onMore = listener;
    }

    public boolean isFinished() {
        return finished;
    }

    boolean isFull() {
        return slices.size() >= MOST_WAITING;
    }

    boolean isSmall() {
        return copy != null;
    }

    void add(byte[] slice, boolean last) {
        if (slice.length > 0) {
            slices.add(ByteBuffer.wrap(slice));
        }
        if (copy != null && copy.size() + slice.length <= MOST_COPIED) {
            copy.writeBytes(slice);
        } else {
            copy = null;
        }
        finished = last;
        onMore.run();
    }

    private Upload finishedWith(byte[] bytes) {
        for (long from = 0; from < bytes.length; from += SLICE) {
            slices.add(ByteBuffer.wrap(bytes, (int) from, (int) Math.min(SLICE, bytes.length - from)));
        }
        finished = true;
        return this;
    }
}
