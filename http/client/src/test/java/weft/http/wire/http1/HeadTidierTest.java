package weft.http.wire.http1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpParser;
import org.eclipse.jetty.util.BufferUtil;
import org.junit.jupiter.api.Test;

class HeadTidierTest {
    private static final List<String> PIECES = List.of(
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
    private static final String BODY = "\r\n\r\n0\r\n\r\n";

    private static String tidy(String answer, int mostPerRead) throws IOException {
        ByteBuffer source = ISO_8859_1.encode(answer);
        HeadTidier tidier = new HeadTidier(new CleanHeads());
        tidier.expectHead();
        StringBuilder out = new StringBuilder();
        ByteBuffer buffer = BufferUtil.allocate(mostPerRead);
        while (tidier.fill(buffer, into -> source.hasRemaining() ? BufferUtil.append(into, source) : -1) >= 0) {
            out.append(ISO_8859_1.decode(buffer));
            BufferUtil.clear(buffer);
        }
        return out.toString();
    }

    /** The status and the fields, or what Jetty objects to. */
    private static List<String> parse(String answer) {
        List<String> events = new ArrayList<>();
        InvocationHandler recorder = (_, method, args) -> {
            switch (method.getName()) {
                case "startResponse" -> events.add(String.valueOf(args[1]));
                case "parsedHeader" -> events.add(((HttpField) args[0]).getLowerCaseName());
                case "badMessage" -> events.add("refused");
                default -> {}
            }
            return method.getReturnType() == boolean.class ? true : null;
        };
        Object handler = java.lang.reflect.Proxy.newProxyInstance(
                HttpParser.class.getClassLoader(), new Class<?>[] {HttpParser.ResponseHandler.class}, recorder);
        new HttpParser((HttpParser.ResponseHandler) handler).parseNext(ISO_8859_1.encode(answer));
        return events;
    }

    @Test
    void anyHeadParsesTheSameHoweverItArrivesAndItsBodyIsUntouched() throws IOException {
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            String answer = random.ints(random.nextInt(8), 0, PIECES.size())
                    .mapToObj(PIECES::get)
                    .collect(Collectors.joining("", "HTTP/1.1 200 OK", BODY));
            String whole = tidy(answer, 4096);
            String inPieces = tidy(answer, 1 + random.nextInt(9));
            assertThat(List.of(whole, inPieces)).as(answer).allMatch(text -> text.endsWith(BODY));
            assertThat(parse(whole))
                    .as(answer)
                    .startsWith("200")
                    .doesNotContain("refused")
                    .containsExactlyInAnyOrderElementsOf(parse(inPieces));
        }
    }

    @Test
    void whatIsNoHeadPassesAsItIs() throws IOException {
        Random random = new Random(2);
        for (int i = 0; i < 5000; i++) {
            String junk = random.ints(random.nextInt(20), 0, PIECES.size())
                    .mapToObj(PIECES::get)
                    .collect(Collectors.joining());
            assertThat(tidy(junk, 1 + random.nextInt(30))).isEqualTo(junk);
        }
    }

    @Test
    void chunksLoseOnlyWhatFollowsTheirSizes() throws IOException {
        Random random = new Random(3);
        for (int i = 0; i < 2000; i++) {
            StringBuilder padded = new StringBuilder("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n");
            StringBuilder clean = new StringBuilder(padded);
            for (int chunks = random.nextInt(5); chunks >= 0; chunks--) {
                String data = chunks == 0 ? "" : "a ;\r\n".repeat(1 + random.nextInt(9));
                String padding = List.of("", "   ", ";a=\"b", "\t; 1").get(random.nextInt(4));
                padded.append("%x%s\r\n%s\r\n".formatted(data.length(), padding, data));
                clean.append("%x\r\n%s\r\n".formatted(data.length(), data));
            }
            assertThat(tidy(padded.toString(), 1 + random.nextInt(200))).isEqualTo(clean.toString());
        }
    }
}
