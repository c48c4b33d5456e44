package weft.http.wire.http1;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpCompliance;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpParser;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.HttpVersion;
import org.jspecify.annotations.Nullable;
import weft.http.wire.HeadRules;
import weft.http.wire.Receiver;

/** Passes a connection's HTTP/1 responses on to their receivers. All but the plainest go through Jetty's parser. */
final class ResponseReader implements HttpParser.ResponseHandler {
    /** By name, since an older Jetty has no constant for what it always allows. */
    private static final Set<String> TOLERATED = Set.of("LF_CHUNK_TERMINATION", "NO_COLON_AFTER_FIELD_NAME");

    private static final HttpCompliance BROWSER = HttpCompliance.RFC7230.with(
            "BROWSER",
            Stream.of(HttpCompliance.Violation.values())
                    .filter(violation -> TOLERATED.contains(violation.name()))
                    .toArray(HttpCompliance.Violation[]::new));

    private static final long PARSED = -1;

    /** Most connections never need one. */
    private @Nullable HttpParser parser;

    /** What is to come of a body that is only counted; or {@link #PARSED}. */
    private long bodyLeft = PARSED;

    private boolean parsing;
    private @Nullable Receiver receiver;
    private HttpFields.Mutable fields = HttpFields.build(0);
    private boolean bodiless;
    private int status;
    private String reason = "";
    private boolean persistent;
    private boolean ended;
    private @Nullable IOException failure;

    void expect(Receiver next, boolean answerToHead) {
        receiver = next;
        bodiless = answerToHead;
        bodyLeft = PARSED;
        parsing = false;
    }

    /** An idle connection must not keep its last response alive. */
    void forget() {
        receiver = null;
        if (parsing) {
            fields = HttpFields.build(0);
            reason = "";
        }
    }

    /**
     * Takes all of the buffer that belongs to the response, and returns whether that has ended.
     *
     * @param clean the head that the buffer starts with, if it has been read already
     */
    boolean read(ByteBuffer buffer, CleanHeads.@Nullable Head clean, boolean atEnd) throws IOException {
        if (clean != null && clean.length() >= 0) {
            boolean hasBody = !bodiless
                    && clean.status() != HttpStatus.NO_CONTENT_204
                    && clean.status() != HttpStatus.NOT_MODIFIED_304;
            bodyLeft = hasBody ? clean.length() : 0;
            status = clean.status();
            persistent = !clean.closes();
            buffer.position(buffer.position() + clean.size());
            Objects.requireNonNull(receiver).head(status, clean.reason(), clean.fields());
        }
        return bodyLeft == PARSED ? parse(buffer, atEnd) : count(buffer, atEnd);
    }

    private boolean count(ByteBuffer buffer, boolean atEnd) throws EOFException {
        int size = (int) Math.min(bodyLeft, buffer.remaining());
        if (size > 0) {
            int limit = buffer.limit();
            int end = buffer.position() + size;
            Objects.requireNonNull(receiver).content(buffer.limit(end));
            buffer.limit(limit).position(end);
            bodyLeft -= size;
        }
        if (atEnd && bodyLeft > 0) {
            throw new EOFException();
        }
        return bodyLeft == 0;
    }

    private boolean parse(ByteBuffer buffer, boolean atEnd) throws IOException {
        HttpParser jetty = parsing ? Objects.requireNonNull(parser) : startParser();
        if (atEnd) {
            jetty.atEOF();
        }
        do {
            try {
                jetty.parseNext(buffer);
            } catch (AssertionError _) {
                // With -ea, some versions of the parser assert, where others report a bad response.
                throw new ProtocolException("Bad Response");
            }
            if (failure != null) {
                throw failure;
            }
            if (ended && HttpStatus.isInterim(status)) {
                jetty = startParser();
            }
        } while (!ended && buffer.hasRemaining());
        if (atEnd && !ended) {
            throw new EOFException();
        }
        return ended;
    }

    boolean isPersistent() {
        return persistent && status != HttpStatus.SWITCHING_PROTOCOLS_101;
    }

    @Override
    public void startResponse(HttpVersion version, int code, @Nullable String words) {
        status = code;
        reason = Objects.requireNonNullElse(words, "");
        persistent = version == HttpVersion.HTTP_1_1;
        fields = HttpFields.build(8);
    }

    @Override
    public void parsedHeader(HttpField field) {
        if (fields.size() == HeadRules.MOST_FIELDS) {
            failure = HeadRules.tooLarge();
            return;
        }
        fields.add(field);
        if (field.getHeader() == HttpHeader.CONNECTION) {
            persistent = !field.contains("close") && (persistent || field.contains("keep-alive"));
        }
    }

    @Override
    public boolean headerComplete() {
        if (failure == null && !HttpStatus.isInterim(status)) {
            Objects.requireNonNull(receiver).head(status, reason, fields);
        }
        return failure != null;
    }

    @Override
    public boolean content(ByteBuffer bytes) {
        Objects.requireNonNull(receiver).content(bytes);
        return false;
    }

    @Override
    public boolean contentComplete() {
        return false;
    }

    @Override
    public boolean messageComplete() {
        ended = true;
        return true;
    }

    @Override
    public void earlyEOF() {
        failure = new EOFException();
    }

    @Override
    public void badMessage(HttpException violation) {
        failure = new ProtocolException(violation.getReason());
    }

    private HttpParser startParser() {
        if (parser == null) {
            parser = new HttpParser(this, HeadRules.MOST_BYTES, BROWSER);
            parser.setHeaderCacheSize(0); // It would cost each connection more memory than all the rest.
            parser.setHeaderCacheCaseSensitive(true);
        }
        parser.reset();
        parser.setHeadResponse(bodiless);
        parsing = true;
        ended = false;
        return parser;
    }
}
