package weft.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.eclipse.jetty.util.BufferUtil;
import weft.http.body.ByteContent;
import weft.http.body.Content;
import weft.http.body.FileContent;
import weft.http.body.WrittenContent;
import weft.http.call.Arguments;
import weft.http.call.Fields;
import weft.http.call.RealRequest;
import weft.http.text.MediaType;

/**
 * What a request sends. Bytes, text and a file can be sent again, after a retry or a 307. A stream or a writer is sent
 * once: its request is not retried after that, and a 307 is returned as the response. An empty content type sends none.
 */
public final class Body {
    /** Writes a body as it goes out. */
    @FunctionalInterface
    public interface Writer {
        /**
         * Runs on the thread or tasklet that called the fetcher. The body ends when this returns; if it throws, the
         * server sees a broken request.
         *
         * @param out blocks while the server lags behind, and throws once the server has refused the request. Any thread
         *     may write to it until this returns
         */
        void writeTo(OutputStream out) throws IOException;
    }

    private static final int BLOCK = 64 * 1024;

    private final RealRequest.Body real;
    private final boolean fromStream;

    Body(String contentType, Content content) {
        this(contentType, content, false);
    }

    private Body(String contentType, Content content, boolean fromStream) {
        this(
                new RealRequest.Body(
                        contentType.isEmpty() ? null : Fields.checked("Content-Type", contentType), content),
                fromStream);
    }

    private Body(RealRequest.Body real, boolean fromStream) {
        this.real = real;
        this.fromStream = fromStream;
    }

    /** The array is not copied. */
    public static Body of(String contentType, byte[] bytes) {
        return new Body(contentType, new ByteContent(Objects.requireNonNull(bytes)));
    }

    /**
     * Text in the charset that the type names, or else in UTF-8.
     *
     * @throws IllegalArgumentException if that charset is unknown, or lacks one of the characters
     */
    public static Body of(String contentType, String text) {
        String label =
                MediaType.of(Map.of("content-type", List.of(contentType))).charset();
        return of(contentType, label == null ? text.getBytes(UTF_8) : encode(text, label));
    }

    /** The file is read as it is sent, off the hub. */
    public static Body of(String contentType, Path file) {
        return new Body(contentType, new FileContent(file));
    }

    /** The stream is read as it is sent, on the caller's thread or tasklet, and then closed. */
    public static Body of(String contentType, InputStream stream) {
        Objects.requireNonNull(stream);
        return new Body(contentType, new WrittenContent(out -> copy(stream, out)), true);
    }

    /** What the writer writes. */
    public static Body of(String contentType, Writer writer) {
        return new Body(contentType, new WrittenContent(writer::writeTo));
    }

    /** Declares the length of a stream or a writer, which is otherwise sent in chunks. Any other length fails the fetch. */
    public Body length(long bytes) {
        if (!(real.content() instanceof WrittenContent written)) {
            throw new IllegalStateException("Only a stream or a writer needs to be told its length");
        }
        return with(written.withLength(Arguments.atLeast(0, bytes, "length")));
    }

    /** Says that a writer writes the same each time, and so may be called again after a retry or a 307. */
    public Body replayable() {
        if (fromStream) {
            throw new IllegalStateException("A stream cannot be read twice. Use a writer that opens a new one");
        }
        return real.content() instanceof WrittenContent written ? with(written.replayable()) : this;
    }

    RealRequest.Body real() {
        return real;
    }

    private Body with(Content content) {
        return new Body(new RealRequest.Body(real.type(), content), fromStream);
    }

    /** What has been read goes out at once, since the next read may wait for long. */
    private static void copy(InputStream stream, OutputStream out) throws IOException {
        byte[] block = new byte[BLOCK];
        try (stream) {
            for (int count = stream.read(block); count >= 0; count = stream.read(block)) {
                out.write(block, 0, count);
                out.flush();
            }
        }
    }

    private static byte[] encode(String text, String label) {
        try {
            return BufferUtil.toArray(Charset.forName(label).newEncoder().encode(CharBuffer.wrap(text)));
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException("The text has a character that " + label + " lacks", e);
        } catch (IllegalArgumentException | UnsupportedOperationException e) {
            throw new IllegalArgumentException("Java cannot write the charset " + label, e);
        }
    }
}
