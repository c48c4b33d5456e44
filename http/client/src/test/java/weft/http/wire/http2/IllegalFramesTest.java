package weft.http.wire.http2;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.http.testing.FrameServer.CONTINUATION;
import static weft.http.testing.FrameServer.DATA;
import static weft.http.testing.FrameServer.END_HEADERS;
import static weft.http.testing.FrameServer.END_STREAM;
import static weft.http.testing.FrameServer.GOAWAY;
import static weft.http.testing.FrameServer.HEADERS;
import static weft.http.testing.FrameServer.PING;
import static weft.http.testing.FrameServer.PRIORITY;
import static weft.http.testing.FrameServer.PUSH_PROMISE;
import static weft.http.testing.FrameServer.RST_STREAM;
import static weft.http.testing.FrameServer.SETTINGS;
import static weft.http.testing.FrameServer.WINDOW_UPDATE;
import static weft.http.testing.ScriptedServer.ok;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import weft.Weft;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.Request;
import weft.http.testing.FetcherFixture;
import weft.http.testing.FrameServer;
import weft.http.testing.Transport;

/** Each kind of frame that RFC 9113 forbids a server. The request is always stream 1. */
class IllegalFramesTest extends FetcherFixture {
    private static final int ACK = 0x1;
    private static final int PADDED = 0x8;
    private static final int PROTOCOL_ERROR = 1;
    private static final int FLOW_CONTROL_ERROR = 3;
    private static final int FRAME_SIZE_ERROR = 6;
    private static final int COMPRESSION_ERROR = 9;

    private static final String STATUS_200 = "\u0088";
    private static final String HEAD = frame(HEADERS, END_HEADERS, 1, STATUS_200);
    private static final String WHOLE = HEAD + frame(DATA, END_STREAM, 1, "weft");
    private static final String WIDEST_GRANT = "\177\377\377\377";

    /** Frames, and the code of the GOAWAY that answers them. */
    record Fault(String frames, int goAwayCode) {}

    IllegalFramesTest() {
        super(Transport.HTTP2);
    }

    static Stream<Named<Fault>> faultsOfTheConnection() {
        return Stream.of(
                fault("DATA on stream 0", frame(DATA, 0, 0, "a"), PROTOCOL_ERROR),
                fault("DATA on an idle stream", frame(DATA, 0, 99, "a"), PROTOCOL_ERROR),
                fault("DATA with too much padding", frame(DATA, PADDED, 1, "\7a"), FRAME_SIZE_ERROR),
                fault("too long a frame", frame(DATA, 0, 1, "a".repeat(20_000)), FRAME_SIZE_ERROR),
                fault("HEADERS on stream 0", frame(HEADERS, END_HEADERS, 0, STATUS_200), PROTOCOL_ERROR),
                fault("HEADERS on an idle stream", frame(HEADERS, END_HEADERS, 99, STATUS_200), PROTOCOL_ERROR),
                fault("an unknown index", frame(HEADERS, END_HEADERS, 1, "þ"), PROTOCOL_ERROR),
                fault("too large a table", frame(HEADERS, END_HEADERS, 1, "?\377\177"), COMPRESSION_ERROR),
                fault("PRIORITY on stream 0", frame(PRIORITY, 0, 0, "\0\0\0\1\1"), PROTOCOL_ERROR),
                fault("too short a PRIORITY", frame(PRIORITY, 0, 1, "\0\0\0\3"), FRAME_SIZE_ERROR),
                fault("RST_STREAM on stream 0", frame(RST_STREAM, 0, 0, "\0\0\0\1"), PROTOCOL_ERROR),
                fault("RST_STREAM on an idle stream", frame(RST_STREAM, 0, 99, "\0\0\0\1"), PROTOCOL_ERROR),
                fault("too short a RST_STREAM", frame(RST_STREAM, 0, 1, "\0\0\0"), FRAME_SIZE_ERROR),
                fault("SETTINGS on a stream", frame(SETTINGS, 0, 1, "\0\3\0\0\0\1"), PROTOCOL_ERROR),
                fault("SETTINGS of an odd length", frame(SETTINGS, 0, 0, "\0\3\0"), FRAME_SIZE_ERROR),
                fault("an ACK with settings", frame(SETTINGS, ACK, 0, "\0\3\0\0\0\1"), FRAME_SIZE_ERROR),
                fault("push switched on", frame(SETTINGS, 0, 0, "\0\2\0\0\0\1"), PROTOCOL_ERROR),
                fault("too wide a first window", frame(SETTINGS, 0, 0, "\0\4\200\0\0\0"), FLOW_CONTROL_ERROR),
                fault("too small a frame size", frame(SETTINGS, 0, 0, "\0\5\0\0\0\1"), PROTOCOL_ERROR),
                fault("a push", frame(PUSH_PROMISE, END_HEADERS, 1, "\0\0\0\2\202\207\204"), PROTOCOL_ERROR),
                fault("PING on a stream", frame(PING, 0, 1, "anybody?"), PROTOCOL_ERROR),
                fault("too short a PING", frame(PING, 0, 0, "hello"), FRAME_SIZE_ERROR),
                fault("GOAWAY on a stream", frame(GOAWAY, 0, 1, "\0\0\0\1\0\0\0\0"), PROTOCOL_ERROR),
                fault("a grant of nothing", frame(WINDOW_UPDATE, 0, 0, "\0\0\0\0"), PROTOCOL_ERROR),
                fault("a grant on an idle stream", frame(WINDOW_UPDATE, 0, 99, "\0\0\0\1"), PROTOCOL_ERROR),
                fault("too short a grant", frame(WINDOW_UPDATE, 0, 0, "\0\0\1"), FRAME_SIZE_ERROR),
                fault("too wide a window", frame(WINDOW_UPDATE, 0, 0, WIDEST_GRANT), FLOW_CONTROL_ERROR),
                fault("a stray CONTINUATION", frame(CONTINUATION, END_HEADERS, 1, STATUS_200), PROTOCOL_ERROR),
                fault(
                        "a frame inside a head",
                        frame(HEADERS, 0, 1, "") + frame(PING, 0, 0, "anybody?"),
                        PROTOCOL_ERROR),
                fault(
                        "CONTINUATION on another stream",
                        frame(HEADERS, 0, 1, "") + frame(CONTINUATION, END_HEADERS, 3, STATUS_200),
                        PROTOCOL_ERROR));
    }

    static Stream<Named<String>> faultsOfTheStream() {
        return Stream.of(
                Named.of("DATA first", frame(DATA, 0, 1, "a")),
                Named.of("no status", frame(HEADERS, END_HEADERS, 1, "\0\1a\1b")),
                Named.of("two statuses", frame(HEADERS, END_HEADERS, 1, STATUS_200 + STATUS_200)),
                Named.of("a request's head", frame(HEADERS, END_HEADERS, 1, STATUS_200 + "\202")),
                Named.of("an interim head that ends", frame(HEADERS, END_HEADERS | END_STREAM, 1, "\10\003103")),
                Named.of("a switch of protocols", frame(HEADERS, END_HEADERS, 1, "\10\003101")),
                Named.of("two heads", HEAD),
                Named.of("trailers that do not end", HEAD + frame(HEADERS, END_HEADERS, 1, "\0\1a\1b")),
                Named.of("a grant of nothing", frame(WINDOW_UPDATE, 0, 1, "\0\0\0\0")),
                Named.of("too wide a window", frame(WINDOW_UPDATE, 0, 1, WIDEST_GRANT)));
    }

    /** Jetty reads all of them before it delivers any, and would drop the body. */
    static Stream<Named<String>> afterTheEnd() {
        return Stream.of(
                Named.of("DATA", frame(DATA, END_STREAM, 1, "more")),
                Named.of("HEADERS", frame(HEADERS, END_HEADERS | END_STREAM, 1, "\0\1A\1b")),
                Named.of("RST_STREAM", frame(RST_STREAM, 0, 1, "\0\0\0\2")),
                Named.of("GOAWAY", frame(GOAWAY, 0, 0, "\0\0\0\0\0\0\0\2")),
                Named.of("too wide a window", frame(WINDOW_UPDATE, 0, 1, WIDEST_GRANT)));
    }

    private static Named<Fault> fault(String name, String frames, int goAwayCode) {
        return Named.of(name, new Fault(frames, goAwayCode));
    }

    private static String frame(int type, int flags, int stream, String payload) {
        ByteBuffer header = ByteBuffer.allocate(9)
                .putInt(payload.length() << 8 | type)
                .put((byte) flags)
                .putInt(stream);
        return new String(header.array(), ISO_8859_1) + payload;
    }

    /** In one write, so that they arrive together. */
    private String answering(String frames) {
        return server.play(visit -> {
            if (visit.stream() == null) {
                visit.send(ok("old"));
            } else {
                visit.socket().getOutputStream().write(frames.getBytes(ISO_8859_1));
            }
        });
    }

    @ParameterizedTest
    @MethodSource("faultsOfTheConnection")
    void faultOfTheConnectionEndsItWithAGoAway(Fault fault) throws Exception {
        Request post = Request.of("POST", answering(fault.frames + WHOLE));
        withFetcher(http -> {
            assertThatThrownBy(() -> http.send(post))
                    .hasFieldOrPropertyWithValue("code", Code.PROTOCOL)
                    .hasMessageContaining("its connection");
            server.hangUps.acquire();
        });
        assertThat(server.visits).hasSize(1);
        assertThat(server.visits.getFirst().stream().connection().goAwayCodes).startsWith(fault.goAwayCode);
    }

    @ParameterizedTest
    @MethodSource("faultsOfTheStream")
    void faultOfTheStreamSparesTheConnection(String frames) throws Exception {
        Request post = Request.of("POST", answering(frames + WHOLE));
        withFetcher(http -> {
            assertThatThrownBy(() -> http.send(post)).hasFieldOrPropertyWithValue("code", Code.PROTOCOL);
            FrameServer connection = server.visits.getFirst().stream().connection();
            connection.write(PING, 0, 0, "anybody?".getBytes(ISO_8859_1));
            while (connection.pongs.isEmpty() && connection.goAwayCodes.isEmpty()) {
                Weft.sleep(Duration.ofMillis(1));
            }
            assertThat(connection.goAwayCodes).isEmpty();
        });
    }

    @Test
    void requestThatIsSafeToRepeatGoesOnOverHttp1() throws Exception {
        assertThat(get(answering(frame(PING, 0, 1, "anybody?") + WHOLE)).text()).isEqualTo("old");
    }

    @ParameterizedTest
    @MethodSource("afterTheEnd")
    void frameAfterTheEndTakesNothingFromTheBody(String frames) throws Exception {
        Request post = Request.of("POST", answering(WHOLE + frames));
        withFetcher(http -> assertThat(http.send(post).text()).isEqualTo("weft"));
    }

    @Test
    void dataPastTheWindowIsRefused() throws Exception {
        String url = answering(HEAD + frame(DATA, 0, 1, "a".repeat(16_000)).repeat(40));
        withFetcher(http -> assertThatThrownBy(() -> http.stream(url, (_, body) -> {
                    server.hangUps.acquireUninterruptibly();
                    return body.readAllBytes();
                }))
                .hasFieldOrPropertyWithValue("code", Code.TRUNCATED)
                .hasStackTraceContaining("window_exceeded"));
    }

    @Test
    void renegotiationEndsTheConnection() throws Exception {
        server.tuning = tls -> tls.setEnabledProtocols(new String[] {"TLSv1.2"});
        Request post = Request.of("POST", server.play(visit -> {
            ((SSLSocket) visit.socket()).startHandshake();
            visit.send(ok("weft"));
        }));
        withFetcher(http -> assertThatThrownBy(() -> http.send(post)).isInstanceOf(FetchException.class));
    }
}
