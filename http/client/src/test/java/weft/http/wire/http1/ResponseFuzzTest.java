package weft.http.wire.http1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import org.eclipse.jetty.http.HttpFields;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weft.http.wire.Receiver;

/** Damaged HTTP/1 responses, through Jetty's parser and the tidier together. */
class ResponseFuzzTest {
    private static final int ROUNDS = Integer.getInteger("weft.fuzz.rounds", 30_000);

    private static final String CHUNKED = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";
    private static final List<String> SEEDS = List.of(
            "HTTP/1.1 200 OK\r\nContent-Length: 4\r\nA: b\r\n\r\nweft",
            "HTTP/1.1 304 Not Modified\r\nContent-Length: 4\r\nConnection: x, close\r\nETag: \"a\"\r\n\r\nweft",
            "HTTP/1.1 205 \r\ncontent-length:4\r\nconnection: keep-alive\r\nE:\r\n\r\nweft",
            "HTTP/1.0 404 Not Found\r\nConnection: keep-alive\r\n\r\nweft",
            "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 204 \r\nContent-Type: text/html\r\n\r\n",
            CHUNKED + "4\r\nweft\r\na;b=c\r\n0123456789\r\n0\r\nT: u\r\n\r\n");
    private static final List<String> PIECES = List.of(
            "\r",
            "\n",
            "\r\n",
            " ",
            "\t",
            "\0",
            "\177",
            "\205",
            "ÿ",
            ":",
            ";",
            ",",
            "\"",
            "=",
            "-",
            "+",
            "0",
            "1",
            "f",
            "x",
            "ffffffff",
            "0000000000000000",
            "HTTP/1.1 ",
            "Content-Length: 4\r\n",
            "Transfer-Encoding: chunked\r\n");

    private static final List<String> HEADER_PIECES = List.of(
            "\r\nA: b",
            "\r\nContent-Length: 4",
            "\r\ncontent-length:",
            "\r\nTransfer-Encoding: chunked",
            "\r\nHost: ",
            "\r\nConnection: ",
            "\nB",
            "\r\n c",
            ", 4",
            ":",
            " ",
            "\t",
            "\0",
            "\r.",
            "\"",
            "ÿ",
            "\177",
            ";",
            "@");

    /** All that a caller can learn of a whole response, or else the kind of failure. */
    private static String outcome(String answer, IntSupplier readSizes) {
        ByteBuffer wire = ISO_8859_1.encode(answer);
        Transcript transcript = new Transcript();
        ResponseReader reader = new ResponseReader();
        reader.expect(false);
        try {
            while (wire.hasRemaining()) {
                ByteBuffer read = wire.slice(wire.position(), Math.min(wire.remaining(), readSizes.getAsInt()));
                wire.position(wire.position() + read.remaining());
                if (reader.read(read, transcript)) {
                    return (reader.isPersistent() ? "kept " : "") + transcript.text;
                }
                assertThat(read.hasRemaining()).as(answer).isFalse();
            }
            reader.readEnd();
            return transcript.text.toString();
        } catch (EOFException _) {
            return "cut";
        } catch (ProtocolException _) {
            return "malformed";
        } catch (IOException | RuntimeException e) {
            throw new AssertionError(answer, e);
        }
    }

    private static String damaged(Random random) {
        StringBuilder text = new StringBuilder(SEEDS.get(random.nextInt(SEEDS.size())));
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int at = random.nextInt(text.length());
            String piece = random.nextInt(4) == 0 ? "" : PIECES.get(random.nextInt(PIECES.size()));
            text.replace(at, at + random.nextInt(3), piece);
        }
        return text.toString();
    }

    @Test
    void anyAnswerHasOneOutcomeHoweverItIsSplit() {
        Random random = new Random(1);
        for (int i = 0; i < ROUNDS; i++) {
            String answer = damaged(random);
            int most = 1 + random.nextInt(40);
            assertThat(outcome(answer, () -> 1 + random.nextInt(most)))
                    .as(() -> answer.replace("\r", "\\r").replace("\n", "\\n"))
                    .isEqualTo(outcome(answer, () -> 1024));
        }
    }

    @Test
    void noHeaderSpoilsAResponse() {
        Random random = new Random(3);
        for (int i = 0; i < ROUNDS; i++) {
            String answer = random.ints(random.nextInt(8), 0, HEADER_PIECES.size())
                    .mapToObj(HEADER_PIECES::get)
                    .collect(Collectors.joining("", "HTTP/1.1 200 OK", "\r\n\r\n4\r\nweft\r\n0\r\n\r\n"));
            assertThat(outcome(answer, () -> 1 + random.nextInt(9)))
                    .as(answer)
                    .isEqualTo(outcome(answer, () -> 1024))
                    .matches("(?s)(kept )?200 OK.*](weft|4\r\nw.*)");
        }
    }

    @Test
    void everyChunkMayBePadded() {
        Random random = new Random(4);
        for (int i = 0; i < 2000; i++) {
            StringBuilder answer = new StringBuilder(CHUNKED);
            StringBuilder body = new StringBuilder();
            for (int chunks = random.nextInt(5); chunks >= 0; chunks--) {
                String data = chunks == 0 ? "" : "a ;\r\n".repeat(1 + random.nextInt(9));
                String padding = List.of("", "   ", ";a=\"b", "\t; 1").get(random.nextInt(4));
                answer.append("%x%s\r\n%s\r\n".formatted(data.length(), padding, data));
                body.append(data);
            }
            assertThat(outcome(answer.toString(), () -> 1 + random.nextInt(200)))
                    .isEqualTo("kept 200 OK[transfer-encoding=chunked]" + body);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"3\r\n1000\r\n0\r\n\r\n", "3 \r\n1000 \r\n\r\n", "2\r\nab1\r\nc\r\n0\r\n\r\n", "\r\n0\r\n\r\n"})
    void chunkThatIsLongerThanItsSizeIsAnError(String chunks) {
        assertThat(outcome(CHUNKED + chunks, () -> 1024)).isEqualTo("cut");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Transfer-Encoding: \"chunked\"", "Content-Length: 00000000000000000099"})
    void tidierAndParserAgreeThatABodyIsCut(String framing) {
        for (String oddLine : List.of("", "Bad Name: x\r\n")) {
            assertThat(outcome("HTTP/1.1 200 OK\r\n" + oddLine + framing + "\r\n\r\n4\r\nweft", () -> 1024))
                    .isEqualTo("cut");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "Bad Name: x\r\n"})
    void closeCountsWhereverItStands(String oddLine) {
        for (String options :
                List.of("close\r\nConnection: keep-alive", "keep-alive\r\nConnection: Close", "keep-alive, close")) {
            String answer = "HTTP/1.1 204 \r\n" + oddLine + "Connection: " + options + "\r\n\r\n";
            assertThat(outcome(answer, () -> 1024)).startsWith("204");
        }
    }

    @Test
    void chunkSizeIsReadAsItsNumberOrRefused() {
        Random random = new Random(2);
        for (int i = 0; i < 3000; i++) {
            int size = 1 + random.nextInt(40);
            String data = "0\r\n".repeat(size).substring(0, size);
            String digits = "0".repeat(random.nextInt(20)) + "%x".formatted(size);
            String rest = List.of("", " ", ";a", "\t;a=\"b\"").get(random.nextInt(4)) + "\r\n" + data + "\r\n0\r\n\r\n";
            IntSupplier reads = () -> 1 + random.nextInt(30);
            assertThat(outcome(CHUNKED + digits + rest, reads)).endsWith("]" + data);
            // It is the same number, to whoever lets 32 or 64 bits overflow.
            String huge = (random.nextBoolean() ? "1%08x" : "1%016x").formatted(size);
            assertThat(outcome(CHUNKED + huge + rest, reads)).as(huge).isIn("cut", "malformed");
        }
    }

    private static final class Transcript implements Receiver {
        final StringBuilder text = new StringBuilder();

        @Override
        public void head(int status, String reason, HttpFields fields) {
            text.append(status).append(' ').append(reason);
            text.append(fields.stream()
                    .map(field -> field.getLowerCaseName() + "=" + field.getValue())
                    .sorted()
                    .toList());
        }

        @Override
        public void content(ByteBuffer bytes) {
            text.append(ISO_8859_1.decode(bytes));
        }

        @Override
        public boolean isFull() {
            return false;
        }

        @Override
        public void headSent() {}

        @Override
        public void sliceSent() {}

        @Override
        public void sendingEnded() {}

        @Override
        public void complete() {}

        @Override
        public void fail(Throwable cause) {}
    }
}
