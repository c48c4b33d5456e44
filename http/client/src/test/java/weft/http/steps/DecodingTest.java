package weft.http.steps;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static weft.http.testing.ScriptedServer.ok;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import weft.http.FetchException.Code;
import weft.http.testing.FetcherFixture;

class DecodingTest extends FetcherFixture {
    private static final String TEXT = "plain blocking code ".repeat(50);

    private static String gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(ISO_8859_1));
        }
        return bytes.toString(ISO_8859_1);
    }

    private static String deflate(boolean wrapped) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (Deflater deflater = new Deflater(6, !wrapped);
                OutputStream out = new DeflaterOutputStream(bytes, deflater)) {
            out.write(TEXT.getBytes(ISO_8859_1));
        }
        return bytes.toString(ISO_8859_1);
    }

    private String coded(String coding, String body) {
        return server.answer(ok(body, "Content-Encoding: " + coding));
    }

    @Test
    void codingsAreUndone() throws Exception {
        assertThat(get(coded("gzip", gzip(TEXT))).text()).isEqualTo(TEXT);
        assertThat(get(coded("GZIP", gzip("warp") + gzip("weft"))).text()).isEqualTo("warpweft");
        assertThat(get(coded("gzip", "")).text()).isEmpty();
        assertThat(get(coded("deflate", deflate(true))).text()).isEqualTo(TEXT);
        assertThat(get(coded("deflate", deflate(false))).text()).isEqualTo(TEXT);
        assertThat(get(coded("deflate, gzip", gzip(deflate(true)))).text()).isEqualTo(TEXT);
        assertThat(get(coded("utf-8", TEXT)).text()).isEqualTo(TEXT);
    }

    @Test
    void spoiledBodyIsAnError() throws Exception {
        String whole = gzip(TEXT);
        String wrongChecksum = whole.substring(0, whole.length() - 8) + "12345678";
        for (String body : List.of("not gzip", wrongChecksum, whole.substring(0, 30))) {
            assertThat(failure(coded("gzip", body)).code()).isEqualTo(Code.DECODE);
        }
    }

    @Test
    void breakBetweenGzipMembersIsNoticed() throws Exception {
        String url = server.answerAndHangUp(
                "HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nContent-Length: 9999\r\n\r\n" + gzip(TEXT));
        assertThat(failure(url).code()).isEqualTo(Code.TRUNCATED);
    }

    @Test
    void limitCountsDecodedBytes() throws Exception {
        builder.maxBodySize(TEXT.length());
        assertThat(get(coded("gzip", gzip(TEXT))).text()).isEqualTo(TEXT);
        assertThat(failure(coded("gzip", gzip(TEXT + "!"))).code()).isEqualTo(Code.TOO_LARGE);
        assertThat(failure(server.answer(ok(TEXT + "!"))).code()).isEqualTo(Code.TOO_LARGE);
    }

    @Test
    void bodyInMemoryHasALowerLimitThanAStream() throws Exception {
        builder.maxBodyInMemory(10);
        String url = server.answer(ok(TEXT));
        assertThat(failure(url).code()).isEqualTo(Code.TOO_LARGE);
        withFetcher(http -> assertThat(http.<byte[]>stream(url, (_, body) -> body.readAllBytes()))
                .hasSize(1000));
    }

    @Test
    void brotliAndZstdAreUndoneAndTheirDamageIsNoticed() throws Exception {
        String zstd = new String(Zstd.compress("weft".getBytes(ISO_8859_1)), ISO_8859_1);
        for (var coded : Map.of("br", "\213\001\200weft\003", "zstd", zstd).entrySet()) {
            String header = "Content-Encoding: " + coded.getKey();
            assertThat(get(server.answer(ok(coded.getValue(), header))).text()).isEqualTo("weft");
            assertThat(failure(server.answer(ok(coded.getValue().substring(0, 5), header)))
                            .code())
                    .isEqualTo(Code.DECODE);
            assertThat(failure(server.answer(ok("not at all compressed", header)))
                            .code())
                    .isEqualTo(Code.DECODE);
            assertThat(failure(server.answerAndHangUp(
                                    ok(coded.getValue(), header).replace("weft", "w")))
                            .code())
                    .isEqualTo(Code.TRUNCATED);
        }
    }

    @Test
    void transferCodingIsUndoneToo() throws Exception {
        String body = gzip(deflate(true));
        String answer = "HTTP/1.1 200 OK\r\nTransfer-Encoding: GZIP, chunked\r\nContent-Encoding: deflate\r\n\r\n"
                + Integer.toHexString(body.length()) + "\r\n" + body + "\r\n0\r\n\r\n";
        assertThat(get(server.answer(answer)).text()).isEqualTo(TEXT);
    }
}
