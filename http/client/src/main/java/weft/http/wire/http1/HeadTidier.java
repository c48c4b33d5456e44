package weft.http.wire.http1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.eclipse.jetty.util.BufferUtil;
import org.jspecify.annotations.Nullable;
import weft.http.wire.HeadRules;

/**
 * Stands between a connection and Jetty's HTTP/1 parser, which refuses heads that browsers take. A clean head that
 * arrives whole passes untouched. Any other is gathered here, and rewritten by {@link Heads}. A chunked body then
 * goes through {@link ChunkSizes}.
 */
final class HeadTidier {
    /** An end point's own {@code fill}. */
    interface Source {
        int fill(ByteBuffer buffer) throws IOException;
    }

    /** Text stands for bytes here, one to a character. */
    private final StringBuilder gathered = new StringBuilder(0);

    private final CleanHeads cleanHeads;
    private CleanHeads.@Nullable Head clean;
    private ByteBuffer tidied = BufferUtil.EMPTY_BUFFER;
    private boolean expectsHead;
    private @Nullable ChunkSizes chunks;
    private long received;

    HeadTidier(CleanHeads cleanHeads) {
        this.cleanHeads = cleanHeads;
    }

    /** The head that the last {@link #fill} has left at the start of its buffer, if that was clean. */
    CleanHeads.@Nullable Head takeCleanHead() {
        CleanHeads.Head head = clean;
        clean = null;
        return head;
    }

    void expectHead() {
        expectsHead = true;
        chunks = null;
    }

    long bytesReceived() {
        return received;
    }

    /** Fills an empty buffer, as {@code EndPoint.fill} does. */
    int fill(ByteBuffer buffer, Source source) throws IOException {
        while (!tidied.hasRemaining()) {
            int count = source.fill(buffer);
            received += Math.max(count, 0);
            if (count < 0 && isCutShort()) {
                throw new EOFException(
                        "The response broke off"); // Jetty would call it malformed, which is not retried.
            }
            clean = expectsHead && count > 0 && gathered.isEmpty() ? cleanHeads.read(buffer) : null;
            if (clean != null) {
                expectsHead = false;
                chunks = clean.chunked() ? new ChunkSizes() : null;
            }
            if (count == 0 || (count < 0 && gathered.isEmpty()) || (!expectsHead && chunks == null)) {
                return count;
            }
            if (!expectsHead) {
                Objects.requireNonNull(chunks).tidy(buffer, buffer.position() + (clean != null ? clean.size() : 0));
                if (buffer.hasRemaining()) {
                    return buffer.remaining();
                }
                continue;
            }
            int searched = Math.max(0, gathered.length() - 2);
            gathered.append(ISO_8859_1.decode(buffer));
            BufferUtil.clear(buffer);
            release(searched, count < 0);
        }
        int count = BufferUtil.append(buffer, tidied);
        if (!tidied.hasRemaining()) {
            tidied = BufferUtil.EMPTY_BUFFER;
        }
        return count;
    }

    private boolean isCutShort() {
        return chunks != null ? !chunks.sawLast() : !gathered.isEmpty() && Heads.startsWell(gathered);
    }

    /** Passes on each head that is whole. What can never be a head goes on as it is, for Jetty to refuse. */
    private void release(int searched, boolean ended) {
        StringBuilder out = new StringBuilder();
        for (int end = Heads.end(gathered, searched); expectsHead && end >= 0; end = Heads.end(gathered, 0)) {
            String head = Heads.tidy(gathered.substring(0, end));
            gathered.delete(0, end);
            out.append(head);
            expectsHead = Heads.isInterim(head);
            chunks = !expectsHead && Heads.isChunked(head) ? new ChunkSizes() : null;
        }
        int body = out.length();
        if (!expectsHead || ended || gathered.length() > HeadRules.MOST_BYTES || Heads.isHopeless(gathered)) {
            expectsHead = false;
            out.append(gathered);
            gathered.setLength(0);
            gathered.trimToSize();
        }
        tidied = ISO_8859_1.encode(out.toString());
        if (chunks != null) {
            chunks.tidy(tidied, body);
        }
    }
}
