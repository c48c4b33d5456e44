package weft.http.wire;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.body.ByteContent;
import weft.http.body.Content;

/** The slices of a request's body that are ready, on their way from the caller to the connection. Confined to one hub. */
public final class Upload {
    /** A body goes out in slices, so that its progress shows. */
    static final int SLICE = 64 * 1024;

    private static final int MOST_WAITING = 4;

    private final long length;
    private final ArrayDeque<ByteBuffer> slices = new ArrayDeque<>(MOST_WAITING);
    private Runnable onMore = () -> {};
    private boolean finished;

    private Upload(long length) {
        this.length = length;
    }

    /** Content that is in memory is all ready at once. */
    public static Upload of(Content content) throws FetchException {
        try {
            Upload upload = new Upload(content.length());
            if (content instanceof ByteContent(byte[] bytes)) {
                for (long from = 0; from < bytes.length; from += SLICE) {
                    upload.slices.add(ByteBuffer.wrap(bytes, (int) from, (int) Math.min(SLICE, bytes.length - from)));
                }
                upload.finished = true;
            }
            return upload;
        } catch (IOException e) {
            throw WireFault.unreadableBody(e);
        }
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

    boolean isFinished() {
        return finished;
    }

    boolean isFull() {
        return slices.size() >= MOST_WAITING;
    }

    void add(ByteBuffer slice, boolean last) {
        if (slice.hasRemaining()) {
            slices.add(slice);
        }
        finished = last;
        onMore.run();
    }
}
