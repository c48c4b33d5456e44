package weft.http.wire.http1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import org.eclipse.jetty.http.HttpCompliance;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpParser;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.util.BufferUtil;
import org.jspecify.annotations.Nullable;
import weft.http.call.ReplyHead;
import weft.http.wire.Receiver;
import weft.http.wire.ResponseFields;
import weft.http.wire.WireFault;

/**
 * Has Jetty's parser read a connection's responses. The parser stops after each head and each piece of a body, so that what it
 * refuses is a head or a chunk's size. That is gathered whole, mended by the {@link Tidier}, and given to a new parser.
 */
final class ResponseReader implements HttpParser.ResponseHandler {

    /** Brings a new parser to where chunks begin. */
    private static final String CHUNKED_HEAD = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";

    /** What has come of a head or a chunk's size in earlier reads, a byte to a character. */
    private final StringBuilder gathered = new StringBuilder(0);

    private HttpParser parser = newParser();
    private boolean refused;
    private boolean answersHead;

    private HttpVersion version = HttpVersion.HTTP_1_1;
    private int status;
    private String reason = "";
    private @Nullable ResponseFields fields;
    private @Nullable ByteBuffer content;
    /** Those of a head that had to be tidied. */
    private @Nullable ResponseFields untidyFields;

    private ReplyHead.@Nullable Extras extras;
    private boolean inBody;
    private boolean bodyWhole;
    private boolean ended;

    private boolean persistent;
    private @Nullable Duration keepAliveTimeout;

    void expect(boolean answerToHead) {
        answersHead = answerToHead;
        inBody = false;
        bodyWhole = false;
        ended = false;
        untidyFields = null;
        parser.reset();
        parser.setHeadResponse(answerToHead);
    }

    /** Takes all of the buffer that belongs to the response, and returns whether that has ended. */
    boolean read(ByteBuffer buffer, Receiver receiver) throws IOException {
        boolean stopped;
        do {
            stopped = refused ? repair(buffer) : parse(buffer);
            if (stopped) {
                passOn(receiver);
            } else if (refused && bodyWhole) { // Only the trailers are at fault.
                persistent = false;
                extras = null;
                return true;
            } else {
                checkGathered();
            }
        } while (!ended && (stopped || buffer.hasRemaining()));
        return ended;
    }

    /** The server has closed. Returns only if that leaves the response whole. */
    void readEnd() throws IOException {
        if (!inBody && !"HTTP/".startsWith(gathered.substring(0, Math.min(gathered.length(), 5)))) {
            throw WireFault.noStatus();
        }
        if (inBody && !refused && !parser.isChunking()) {
            parser.atEOF();
            parseNext(BufferUtil.EMPTY_BUFFER);
        }
        if (!bodyWhole) {
            throw new EOFException("The response broke off");
        }
    }

    boolean isPersistent() {
        return persistent;
    }

    @Nullable
    Duration keepAliveTimeout() {
        return keepAliveTimeout;
    }

    @Override
    public void startResponse(HttpVersion httpVersion, int code, @Nullable String words) {
        version = httpVersion;
        status = code;
        reason = Objects.requireNonNullElse(words, "");
        fields = new ResponseFields();
    }

    @Override
    public void parsedHeader(HttpField field) {
        Objects.requireNonNull(fields).add(field);
    }

    @Override
    public void parsedTrailer(HttpField field) {
        if (extras != null) {
            extras.add(field);
        }
    }

    @Override
    public boolean headerComplete() {
        return true;
    }

    @Override
    public boolean content(ByteBuffer bytes) {
        content = bytes;
        return true;
    }

    @Override
    public boolean contentComplete() {
        bodyWhole = true;
        return false;
    }

    @Override
    public boolean messageComplete() {
        ended = true;
        extras = null;
        return true;
    }

    /** Jetty calls this for any fault in a body. */
    @Override
    public void earlyEOF() {
        refused = true;
    }

    @Override
    public void badMessage(HttpException violation) {
        refused = true;
    }

    /** Returns whether the parser has stopped with something to pass on. What it refuses is left in the buffer. */
    private boolean parse(ByteBuffer buffer) {
        int start = buffer.position();
        int limit = buffer.limit();
        boolean stopped = parseNext(buffer);
        if (refused) {
            buffer.limit(limit).position(start);
        } else if (!stopped && limit > start) {
            gathered.append(ISO_8859_1.decode(buffer.slice(start, buffer.position() - start)));
        }
        return stopped;
    }

    private boolean parseNext(ByteBuffer buffer) {
        try {
            return parser.parseNext(buffer);
        } catch (AssertionError _) { // With -ea, Jetty asserts that the status of what it refuses is an error's.
            refused = true;
            return false;
        }
    }

    private boolean repair(ByteBuffer buffer) throws IOException {
        while (!(inBody ? Tidier.isWholeChunkSize(gathered) : Tidier.isWholeHead(gathered))) {
            if (!buffer.hasRemaining()) {
                return false;
            }
            gathered.append((char) Byte.toUnsignedInt(buffer.get()));
        }
        checkGathered();
        String tidy = inBody ? Tidier.chunkSize(gathered.toString(), parser.getContentRead() > 0) : tidyHead();
        gathered.setLength(0);
        refused = false;
        parser = newParser();
        parser.setHeadResponse(answersHead);
        if (inBody) {
            parseNext(ISO_8859_1.encode(CHUNKED_HEAD));
        }
        boolean stopped = parseNext(ISO_8859_1.encode(tidy));
        if (refused) {
            throw inBody ? new EOFException("A chunk is too large") : ResponseFields.tooLarge();
        }
        return stopped;
    }

    private String tidyHead() throws ProtocolException {
        untidyFields = new ResponseFields();
        return Tidier.head(gathered.toString(), untidyFields);
    }

    private void checkGathered() throws IOException {
        if (gathered.length() > ResponseFields.MOST_BYTES) {
            throw inBody ? new EOFException("A chunk's size never ends") : ResponseFields.tooLarge();
        }
        if (!inBody && !Tidier.mayBeHead(gathered)) {
            throw WireFault.noStatus();
        }
    }

    private void passOn(Receiver receiver) throws ProtocolException {
        gathered.setLength(0);
        gathered.trimToSize();
        if (!inBody) {
            passOnHead(receiver);
        } else if (content != null) {
            receiver.content(content);
            content = null;
        }
    }

    private void passOnHead(Receiver receiver) throws ProtocolException {
        ResponseFields head = Objects.requireNonNull(fields);
        fields = null; // An idle connection must not keep its last response alive.
        if (status < HttpStatus.CONTINUE_100) {
            throw WireFault.noStatus();
        }
        if (HttpStatus.isInterim(status)) {
            if (status == HttpStatus.CONTINUE_100) {
                receiver.continued();
            }
            expect(answersHead);
            return;
        }
        inBody = true;
        persistent = head.isPersistent(version != HttpVersion.HTTP_1_0) && status != HttpStatus.SWITCHING_PROTOCOLS_101;
        keepAliveTimeout = head.keepAliveTimeout();
        extras = receiver.extras();
        if (extras != null && version == HttpVersion.HTTP_1_0) {
            extras.setHttp10();
        }
        if (untidyFields != null) {
            untidyFields.addOverruledTo(extras);
            untidyFields = null;
        }
        receiver.head(status, reason, head.finish());
    }

    private HttpParser newParser() {
        HttpParser fresh = new HttpParser(this, ResponseFields.MOST_BYTES, HttpCompliance.RFC7230);
        fresh.setHeaderCacheSize(0); // It would cost each connection more memory than all the rest.
        fresh.setHeaderCacheCaseSensitive(true);
        return fresh;
    }
}
