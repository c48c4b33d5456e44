package weft.http.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static weft.http.testing.ScriptedServer.ok;
import static weft.http.testing.ScriptedServer.redirect;
import static weft.http.testing.ScriptedServer.reply;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import weft.Tasklet;
import weft.Weft;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.Fetcher;
import weft.http.Request;
import weft.http.Response;
import weft.http.ResponseHead;
import weft.http.RetryPolicy;
import weft.http.testing.FetcherFixture;
import weft.http.testing.ScriptedServer;
import weft.http.testing.Transport;

@ParameterizedClass
@EnumSource(names = {"PLAIN", "HTTP2"})
class DownloadTest extends FetcherFixture {
    private static final String OLD = "0123456789".repeat(1000);
    private static final String NEW = "abcdefghij".repeat(1000);
    private static final String TAG = "ETag: \"1\"";
    private static final String MODIFIED = "Last-Modified: Mon, 01 Jan 2024 00:00:00 GMT";
    private static final String SENT_LATER = "\r\nDate: Mon, 01 Jan 2024 00:00:01 GMT";

    @TempDir
    Path folder;

    DownloadTest(Transport transport) {
        super(transport);
        builder.retryPolicy(RetryPolicy.DEFAULT.withRetries(0).withPauses(Duration.ZERO, Duration.ZERO));
    }

    private static int rangeOf(ScriptedServer.Visit visit) {
        return Integer.parseInt(visit.headers().getOrDefault("range", "0").replaceAll("\\D", ""));
    }

    /** Sends the file from an offset, and hangs up after so many bytes of it. */
    private static void serve(ScriptedServer.Visit visit, String file, int from, int most, String validator)
            throws IOException {
        String whole = from == 0
                ? ok(file, validator)
                : reply(
                        "206 Partial",
                        file.substring(from),
                        validator,
                        "Content-Range: bytes %d-%d/%d".formatted(from, file.length() - 1, file.length()));
        int cut = Math.max(0, file.length() - from - most);
        visit.send(whole.substring(0, whole.length() - cut));
        if (cut > 0) {
            visit.hangUp();
        }
    }

    private String download(String url) throws Exception {
        withFetcher(http -> http.download(url, folder.resolve("file")));
        assertThat(folder.toFile().list()).containsExactly("file");
        return Files.readString(folder.resolve("file"));
    }

    private FetchException failedDownload(String url) throws Exception {
        Files.writeString(folder.resolve("file"), "before");
        FetchException failure = catchThrowableOfType(FetchException.class, () -> download(url));
        assertThat(folder.toFile().list()).containsExactly("file");
        assertThat(folder.resolve("file")).hasContent("before");
        return failure;
    }

    @ParameterizedTest
    @ValueSource(strings = {TAG, MODIFIED + SENT_LATER})
    void goesOnAfterEachBreakAtNoCostInRetries(String validator) throws Exception {
        String url = server.play(visit -> serve(visit, OLD, rangeOf(visit), 3000, validator));
        List<Long> progress = new ArrayList<>();
        try (Fetcher http = builder.perHost(1).build()) {
            ResponseHead head = http.download(Request.get(url), folder.resolve("new/file"), (bytes, total) -> {
                assertThat(total).hasValue(10_000);
                progress.add(bytes);
            });
            assertThat(head.trail().attempts()).isEqualTo(4);
        }
        assertThat(folder.resolve("new/file")).hasContent(OLD);
        assertThat(progress).isSorted().startsWith(0L).endsWith(10_000L);
        assertThat(server.header("range")).containsExactly("-", "bytes=3000-", "bytes=6000-", "bytes=9000-");
        assertThat(server.header("if-range").getLast()).isEqualTo(validator.split(": |\r", 3)[1]);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void startsAfreshWhenTheFileHasChanged(boolean heedsIfRange) throws Exception {
        String url = server.play(visit -> {
            if (server.visits.size() == 1) {
                serve(visit, OLD, 0, 9000, TAG);
            } else {
                serve(visit, NEW.substring(5), heedsIfRange ? 0 : rangeOf(visit), 10_000, "ETag: \"2\"");
            }
        });
        assertThat(download(url)).isEqualTo(NEW.substring(5));
    }

    @Test
    void takesAPartThatBeginsTooEarlyOrEndsTooSoon() throws Exception {
        String url = server.play(visit -> {
            int from = rangeOf(visit) / 1024 * 1024;
            int to = Math.min(from + 4096, OLD.length());
            if (from == 0) {
                serve(visit, OLD, 0, 3000, TAG);
            } else {
                visit.send(reply(
                        "206 Partial",
                        OLD.substring(from, to),
                        "Content-Range: bytes " + from + "-" + (to - 1) + "/10000"));
            }
        });
        assertThat(download(url)).isEqualTo(OLD);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "X-None: 1",
                "ETag: W/\"1\"",
                MODIFIED,
                MODIFIED + "\r\nDate: Mon, 01 Jan 2024 00:00:00 GMT",
                MODIFIED + SENT_LATER + "\r\nETag: W/\"1\"",
                "Last-Modified: yesterday" + SENT_LATER
            })
    void neverJoinsPartsThatCannotBeShownToMatch(String validator) throws Exception {
        builder.retries(1);
        assertThat(failedDownload(server.play(visit -> serve(visit, OLD, rangeOf(visit), 6000, validator)))
                        .code())
                .isEqualTo(Code.TRUNCATED);
        assertThat(server.header("range")).containsExactly("-", "-");
    }

    @Test
    void givesUpOnAServerThatNeverResumes() throws Exception {
        assertThat(failedDownload(server.play(visit -> serve(visit, OLD, 0, 3000, TAG))))
                .hasMessageContaining("does not resume");
        assertThat(server.visits)
                .hasSizeBetween(2, 3); // One may be sent again, if it meets a connection that is closing.
    }

    @Test
    void attemptsThatBringNothingUseUpTheRetries() throws Exception {
        builder.retries(2);
        String url = server.play(visit -> serve(visit, OLD, rangeOf(visit), rangeOf(visit) == 0 ? 3000 : 0, TAG));
        assertThat(failedDownload(url).code()).isEqualTo(Code.TRUNCATED);
        assertThat(server.visits).hasSize(4);
    }

    @Test
    void errorPageNeverBecomesTheFile() throws Exception {
        FetchException failure = failedDownload(server.answer(reply("404 Not Found", "sorry")));
        assertThat(failure.code()).isEqualTo(Code.STATUS);
        assertThat(failure.response().map(ResponseHead::status)).hasValue(404);
    }

    @Test
    void killLeavesNoFile() throws Exception {
        String url = server.play(visit -> {
            visit.send("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf");
            visit.awaitHangUp();
        });
        withFetcher(http -> {
            Tasklet<?> download =
                    Weft.spawn(() -> http.download(Request.get(url), folder.resolve("file"), (bytes, _) -> {
                        if (bytes > 0) {
                            Weft.current().kill();
                        }
                    }));
            assertThatThrownBy(download::join).isInstanceOf(CancellationException.class);
        });
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void targetThatIsNoFileIsRefusedBeforeAnyRequest() throws Exception {
        withFetcher(http -> assertThatThrownBy(() -> http.download(server.url("/"), folder))
                .hasFieldOrPropertyWithValue("code", Code.WRITE));
        assertThat(server.visits).isEmpty();
    }

    @Test
    void privateFileStaysPrivate() throws Exception {
        Set<PosixFilePermission> ownerOnly = PosixFilePermissions.fromString("rw-------");
        Files.createFile(folder.resolve("file"), PosixFilePermissions.asFileAttribute(ownerOnly));
        assertThat(download(server.answer(ok("key")))).isEqualTo("key");
        assertThat(Files.getPosixFilePermissions(folder.resolve("file"))).isEqualTo(ownerOnly);
    }

    @Test
    void partThatWasNotAskedForIsNotTakenForTheFile() throws Exception {
        assertThat(download(server.answer(reply("206 Partial", "abc", "Content-Range: bytes 0-2/3"))))
                .isEqualTo("abc");
        for (String range : List.of("0-2/10", "7-9/10")) {
            String url = server.answer(reply("206 Partial", "abc", "Content-Range: bytes " + range));
            assertThat(failedDownload(url).code()).isEqualTo(FetchException.Code.TRUNCATED);
        }
    }

    /** Each is the head and the body of a 206 that claims to go on from byte 3,000, and does not. */
    static Stream<String> falseParts() {
        String rest = "Content-Range: bytes 3000-9999/10000";
        return Stream.of(
                reply("206 Partial", NEW.substring(3000), "Last-Modified: Tue, 02 Jan 2024 00:00:00 GMT", rest),
                reply("206 Partial", OLD, TAG, rest),
                reply("206 Partial", NEW, TAG, "Content-Range: bytes 3000-12999/*"),
                reply("206 Partial", "", TAG, "Content-Range: bytes 3000-2999/10000"),
                "HTTP/1.1 206 Partial\r\nConnection: close\r\n" + TAG + "\r\n" + rest + "\r\n\r\n" + NEW);
    }

    @ParameterizedTest
    @MethodSource("falseParts")
    void partThatContradictsTheFileOrItselfIsNeverJoinedOn(String part) throws Exception {
        builder.retries(1);
        String url = server.play(visit -> {
            if (rangeOf(visit) > 0) {
                visit.send(part);
                visit.hangUp();
            } else {
                serve(visit, OLD, 0, server.visits.size() == 1 ? 3000 : OLD.length(), TAG + "\r\n" + MODIFIED);
            }
        });
        assertThat(download(url)).isEqualTo(OLD);
        assertThat(server.header("range").getLast()).isEqualTo("-");
    }

    @ParameterizedTest
    @ValueSource(strings = {"202 Accepted", "204 No Content", "205 Reset Content"})
    void answerWithoutTheFileNeverReplacesIt(String status) throws Exception {
        assertThat(failedDownload(server.answer(reply(status, ""))).code()).isEqualTo(Code.STATUS);
    }

    @Test
    void resumeFollowsTheRedirectAgainOnceItsSignedUrlHasExpired() throws Exception {
        AtomicInteger uses = new AtomicInteger();
        String first = server.play(visit -> {
            if (uses.incrementAndGet() == 1) {
                serve(visit, OLD, 0, 3000, TAG);
            } else {
                visit.send(reply("403 Forbidden", "expired"));
            }
        });
        String second = server.playAt(
                URI.create(first).getPath() + "?renewed",
                visit -> serve(visit, OLD, rangeOf(visit), OLD.length(), TAG));
        assertThat(download(server.play(visit -> visit.send(redirect(uses.get() == 0 ? first : second)))))
                .isEqualTo(OLD);
        assertThat(server.header("range").getLast()).isEqualTo("bytes=1976-");
    }

    @Test
    void storedStartKeepsItsTypeThoughThePartLeavesItOut() throws Exception {
        Path start = Files.writeString(folder.resolve("start"), OLD.substring(0, 3000));
        String url = server.play(visit -> serve(visit, OLD, rangeOf(visit), OLD.length(), TAG));
        withFetcher(http -> {
            Response response = http.send(Request.get(url).resumeFrom(start, "\"1\"", OLD.length(), "text/csv", ""));
            assertThat(response.text()).isEqualTo(OLD);
            assertThat(response.header("Content-Type")).hasValue("text/csv");
        });
    }

    /** Both files have one ETag, as two of the same size and age do on nginx. */
    @ParameterizedTest
    @CsvSource({"/other, 0", "/file?v=2, 2999"})
    void redirectThatLeadsToAnotherFileIsNeverJoinedOn(String later, int differsAt) throws Exception {
        String other = OLD.substring(0, differsAt) + "!" + OLD.substring(differsAt + 1);
        server.playAt(later, visit -> serve(visit, other, rangeOf(visit), other.length(), TAG));
        Path start = Files.writeString(folder.resolve("file"), OLD.substring(0, 3000));
        Request resumed =
                Request.get(server.answer(redirect(later))).resumeFrom(start, "\"1\"", OLD.length(), "", "/file");
        withFetcher(http -> assertThat(http.send(resumed).text()).isEqualTo(other));

        AtomicInteger uses = new AtomicInteger();
        server.playAt("/file", visit -> {
            if (uses.incrementAndGet() == 1) {
                serve(visit, OLD, 0, 3000, TAG);
            } else {
                visit.send(reply("404 Not Found", ""));
            }
        });
        builder.retries(1);
        assertThat(download(server.play(visit -> visit.send(redirect(uses.get() == 0 ? "/file" : later)))))
                .isEqualTo(other);
    }

    @Test
    void pageNeverReplacesAFile() throws Exception {
        String page = ok("<!DOCTYPE html><p>Sorry", "Content-Type: text/html");
        assertThat(failedDownload(server.answer(page))).hasMessageContaining("web page in place of the file");
        server.playAt("/login", visit -> visit.send(page));
        assertThat(failedDownload(server.answer(redirect("/login")))).hasMessageContaining("sign-in page");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Content-Range: bytes 0-999/1000", "Content-Range: bytes 0-2/*", "X-No-Range: 1"})
    void unaskedPartMustShowThatItIsTheWholeFile(String range) throws Exception {
        assertThat(failedDownload(server.answer(reply("206 Partial", "abc", range)))
                        .code())
                .isEqualTo(FetchException.Code.TRUNCATED);
        assertThat(download(server.answer(reply("206 Partial", "abc", "Content-Range: bytes 0-2/3"))))
                .isEqualTo("abc");
    }

    @Test
    void partThatEndsBeforeItsRangeIsNotTheEndOfAFileOfUnknownLength() throws Exception {
        String chunked = TAG + "\r\nTransfer-Encoding: chunked\r\n\r\n3\r\nabc\r\n";
        String url = server.play(visit -> {
            if (visit.headers().containsKey("range")) {
                visit.send("HTTP/1.1 206 Partial\r\nContent-Range: bytes 3-99/*\r\n" + chunked + "0\r\n\r\n");
            } else {
                visit.send("HTTP/1.1 200 OK\r\n" + chunked);
                visit.hangUp();
            }
        });
        assertThat(failedDownload(url).code()).isEqualTo(FetchException.Code.TRUNCATED);
    }
}
