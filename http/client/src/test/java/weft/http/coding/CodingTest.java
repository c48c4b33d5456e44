package weft.http.coding;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.http.testing.ScriptedServer.ok;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.LongAdder;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.Fetcher;
import weft.http.Request;
import weft.http.memory.MemoryBudget;
import weft.http.testing.FetcherFixture;

/** What the decoders put up with, and when they leave a file as it is. */
class CodingTest extends FetcherFixture {
    private static final String TEXT = "plain blocking code ".repeat(50);

    private static String gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(ISO_8859_1));
        }
        return bytes.toString(ISO_8859_1);
    }

    private static String zlib(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new DeflaterOutputStream(bytes)) {
            out.write(text.getBytes(ISO_8859_1));
        }
        return bytes.toString(ISO_8859_1);
    }

    private static String cut(String bytes, int count) {
        return bytes.substring(0, bytes.length() - count);
    }

    private String coded(String coding, String body) {
        return server.answer(ok(body, "Content-Encoding: " + coding));
    }

    private String published(String url) throws Exception {
        try (Fetcher http = builder.build()) {
            return new String(http.send(Request.get(url).asPublished()).bytes(), ISO_8859_1);
        }
    }

    /** Answers at a path that ends in the name. */
    private String file(String name, String body, String... headers) {
        builder.wireStep((call, rest) -> call.url().endsWith(name)
                ? rest.send(call.with(call.request().url(server.answer(ok(body, headers)))))
                : rest.send(call));
        return server.url("/" + name);
    }

    @Test
    void wholeStreamNeedsNoChecksum() throws Exception {
        for (int missing : List.of(1, 4, 8)) {
            assertThat(get(coded("gzip", cut(gzip(TEXT), missing))).text()).isEqualTo(TEXT);
        }
        assertThat(get(coded("deflate", cut(zlib(TEXT), 4))).text()).isEqualTo(TEXT);
    }

    @Test
    void cutStreamOrWrongChecksumIsStillAnError() throws Exception {
        assertThat(failure(coded("gzip", cut(gzip(TEXT), 10))).code()).isEqualTo(Code.DECODE);
        assertThat(failure(coded("gzip", gzip(TEXT) + cut(gzip(TEXT), 20))).code())
                .isEqualTo(Code.DECODE);
        assertThat(failure(coded("deflate", cut(zlib(TEXT), 6))).code()).isEqualTo(Code.DECODE);
        assertThat(failure(coded("deflate", cut(zlib(TEXT), 4) + "1234")).code())
                .isEqualTo(Code.DECODE);
    }

    @Test
    void gzipMayHaveAnyNumberOfMembersAndEveryOptionalField() throws Exception {
        String withFields = "\037\213\010\036\0\0\0\0\0\003" + "\002\0ab" + "name\0" + "comment\0" + "??"
                + gzip("weft").substring(10);
        String body = gzip("warp") + gzip("").repeat(20_000) + withFields + "\0\0padding";
        assertThat(get(coded("gzip", body)).text()).isEqualTo("warpweft");
    }

    @Test
    void bytesThatDecodeToNothingCountAgainstTheLimit() throws Exception {
        builder.maxBodySize(1000);
        String skippableFrame = "P*M\030\0\0\0\0";
        for (String url : List.of(
                coded("gzip", gzip("x") + "junk".repeat(50_000)),
                coded("gzip", gzip("").repeat(10_000)),
                coded("gzip", "\037\213\010\010\0\0\0\0\0\003" + "name".repeat(50_000)),
                coded("deflate", zlib("x") + "junk".repeat(50_000)),
                coded("zstd", skippableFrame.repeat(25_000)))) {
            assertThat(failure(url).code()).isEqualTo(Code.TOO_LARGE);
        }
    }

    @Test
    void endlessJunkIsRefusedWhateverTheLimit() {
        builder.maxBodySize(Long.MAX_VALUE);
        String url = server.play(visit -> {
            visit.send("HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n" + gzip("x"));
            for (int i = 0; i < 1000; i++) {
                visit.send("junk".repeat(50_000));
            }
        });
        assertThat(failure(url)).hasMessageContaining("decode to nothing");
    }

    @Test
    void anyDamageToGzipIsAnErrorOrHarmless() throws Exception {
        String whole = gzip(TEXT);
        Random random = new Random(1);
        withFetcher(http -> {
            for (int i = 0; i < 300; i++) {
                StringBuilder damaged = new StringBuilder(whole);
                damaged.setCharAt(random.nextInt(whole.length()), (char) random.nextInt(256));
                try {
                    assertThat(http.get(coded("gzip", damaged.toString())).text())
                            .isEqualTo(TEXT);
                } catch (FetchException e) {
                    assertThat(e.code()).isEqualTo(Code.DECODE);
                }
            }
        });
    }

    @ParameterizedTest
    @CsvSource({
        "x.tar.gz, Content-Type: application/x-tar, true",
        "X.TGZ, Server: any, true",
        "access.log.gz, Content-Type: text/plain, true",
        "rows.jsonl.gz, Content-Type: application/json, true",
        "download, Content-Type: application/gzip, true",
        "download, Content-Disposition: attachment; filename=x.csv.gz, true",
        "dump.gz, Content-Type: application/json, true",
        "p.rdf.gz, Content-Type: application/xml, true",
        "x.tar%2Egz, Server: any, true",
        "x.tar.gz, Content-Type: application/json, false",
        "x.tar.gz, Content-Type: text/html, false",
        "x.tar, Content-Type: application/x-tar, false"
    })
    void compressedFileStaysAsPublished(String name, String header, boolean stays) throws Exception {
        String url = file(name, gzip(TEXT), "Content-Encoding: gzip", header);
        assertThat(published(url)).isEqualTo(stays ? gzip(TEXT) : TEXT);
        assertThat(get(url).text()).isEqualTo(TEXT);
    }

    @Test
    void publishedFileThatEndsAtTheCloseIsCheckedForItsEnd() throws Exception {
        byte[] noise = new byte[100_000];
        new Random(1).nextBytes(noise);
        String packed = gzip(new String(noise, ISO_8859_1));
        String head = "HTTP/1.1 200 OK\r\nContent-Type: application/gzip\r\nContent-Encoding: gzip\r\n\r\n";
        assertThat(published(server.answerAndHangUp(head + packed + "\0\0"))).isEqualTo(packed + "\0\0");
        assertThatThrownBy(() -> published(server.answerAndHangUp(head + cut(packed, 30_000))))
                .hasFieldOrPropertyWithValue("code", Code.TRUNCATED);
    }

    @Test
    void smallBodyThatIsStillArrivingReservesNothingThatCounts() throws Exception {
        for (ContentCoding coding : List.of(ContentCoding.BROTLI, ContentCoding.ZSTD)) {
            byte[] start = coding == ContentCoding.ZSTD
                    ? Arrays.copyOf(Zstd.compress(new byte[2000]), 8)
                    : new byte[] {(byte) 0xCF, 0};
            InputStream stalling = new InputStream() {
                @Override
                public int read() {
                    throw new CancellationException();
                }

                @Override
                public int read(byte[] bytes, int offset, int length) {
                    return read();
                }
            };
            LongAdder reserved = new LongAdder();
            assertThatThrownBy(() -> coding.decode(
                                    new SequenceInputStream(new ByteArrayInputStream(start), stalling), reserved::add)
                            .readAllBytes())
                    .isInstanceOf(CancellationException.class);
            assertThat(reserved.sum()).isLessThanOrEqualTo(MemoryBudget.SMALL);
        }
    }

    @Test
    void fileThatWasCompressedAgainOnTheWayLosesOnlyThat() throws Exception {
        String zstd = new String(Zstd.compress(TEXT.getBytes(ISO_8859_1)), ISO_8859_1);
        assertThat(published(file("a.gz", gzip(gzip(TEXT)), "Content-Encoding: gzip")))
                .isEqualTo(gzip(TEXT));
        assertThat(published(file("b.gz", gzip(gzip(TEXT)), "Content-Encoding: gzip, gzip")))
                .isEqualTo(gzip(TEXT));
        assertThat(published(file("c.zst", gzip(zstd), "Content-Encoding: gzip")))
                .isEqualTo(zstd);
        assertThat(published(file("d.zst", zstd, "Content-Encoding: zstd"))).isEqualTo(zstd);
    }
}
