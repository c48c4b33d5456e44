package weft.http.engine;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import weft.http.FetchException;
import weft.http.call.Fetch;
import weft.http.call.RealReply;
import weft.http.call.ReplyHead;
import weft.http.call.TrailRecorder;
import weft.http.memory.MemoryBudget;
import weft.http.memory.MemoryBudget.Reservation;

/** Gathers a body in memory, and reserves each part before it is allocated. */
public final class WholeBody extends OutputStream {
    /** Up to this size, the exchange can have a body arrive in its final array. */
    private static final int RECEIVED_IN_PLACE = 4 << 20;

    /** One body may go over the budget, but must leave the program room to go on. */
    private static final long MOST_MEMORY = Runtime.getRuntime().maxMemory() / 100 * 55;

    /** Makes a fetch's result from its whole response. */
    public interface Result<T> {
        T of(ReplyHead head, TrailRecorder trail, byte[] body);
    }

    private final Fetch fetch;
    private final long declaredLength;
    private final List<byte[]> blocks = new ArrayList<>(2);
    private int freeInLast;
    private int size;
    private long reserved;

    private WholeBody(Fetch fetch, long declaredLength) {
        this.fetch = fetch;
        this.declaredLength = declaredLength;
    }

    /** Reads the body. Once it is whole, it is the caller's to account for. */
    static byte[] read(Fetch fetch, RealReply reply) throws IOException {
        byte[] bytes = read(reply.body(), reply.head().decodedLength(), fetch);
        fetch.memory().noteBody(bytes.length);
        return bytes;
    }

    /** The declared length may be -1. It is only a hint, since a step may have replaced the body. */
    private static byte[] read(InputStream body, long declaredLength, Fetch fetch) throws IOException {
        if (declaredLength >= 0 && declaredLength <= MemoryBudget.SMALL) {
            return body.readAllBytes();
        }
        WholeBody whole = new WholeBody(fetch, declaredLength);
        Reservation memory = fetch.memory().reservation();
        memory.markBusy();
        try {
            return whole.gather(body);
        } catch (OutOfMemoryError e) {
            throw FetchException.overHeap(e);
        } finally {
            memory.shrinkBy(whole.reserved);
            memory.markIdle();
        }
    }

    @Override
    public void write(int value) throws FetchException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws FetchException {
        for (int done = 0; done < length; ) {
            if (freeInLast == 0) {
                addBlock(length - done);
            }
            byte[] last = blocks.getLast();
            int count = Math.min(freeInLast, length - done);
            System.arraycopy(bytes, offset + done, last, last.length - freeInLast, count);
            freeInLast -= count;
            size += count;
            done += count;
        }
    }

    private byte[] gather(InputStream body) throws IOException {
        if (declaredLength >= 0 && declaredLength <= RECEIVED_IN_PLACE) {
            reserve(declaredLength);
            return body.readAllBytes();
        }
        body.transferTo(this);
        return blocks.size() == 1 && freeInLast == 0 ? blocks.getFirst() : joined();
    }

    private void addBlock(int needed) throws FetchException {
        long length =
                declaredLength > size ? declaredLength - size : Math.max(needed, Math.min(size, MemoryBudget.SMALL));
        if (declaredLength < 0 && 2 * (size + length) > MOST_MEMORY) { // The blocks will have to be joined.
            throw FetchException.overHeap(null);
        }
        reserve(length);
        blocks.add(new byte[(int) length]);
        freeInLast = (int) length;
    }

    private byte[] joined() throws FetchException {
        reserve(size);
        byte[] all = new byte[size];
        int position = 0;
        for (byte[] block : blocks) {
            int count = Math.min(block.length, size - position);
            System.arraycopy(block, 0, all, position, count);
            position += count;
        }
        return all;
    }

    private void reserve(long bytes) throws FetchException {
        if (reserved + bytes > MOST_MEMORY || bytes > Integer.MAX_VALUE) {
            throw FetchException.overHeap(null);
        }
        fetch.reserveMemory(bytes);
        reserved += bytes;
    }
}
