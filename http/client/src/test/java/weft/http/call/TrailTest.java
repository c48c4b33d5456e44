package weft.http.call;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.http.testing.ScriptedServer.on;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weft.http.FetchException;
import weft.http.Request;
import weft.http.Trail;
import weft.http.testing.FetcherFixture;
import weft.http.testing.Transport;

class TrailTest extends FetcherFixture {
    TrailTest() {
        super(Transport.HTTP2);
    }

    @Test
    void newConnectionHasEveryPhaseAndAKeptOneSkipsThree() throws Exception {
        String url = on("any", server.url("/"));
        withFetcher(http -> {
            Trail first = http.get(url).trail();
            Trail.Phases cold = first.phases();
            assertThat(List.of(cold.queue(), cold.dns(), cold.connect(), cold.tls(), cold.firstByte(), cold.body()))
                    .allMatch(Duration::isPositive);
            assertThat(first.protocol() + " " + first.address().getHostAddress())
                    .isEqualTo("HTTP/2 127.0.0.1");
            Trail.Phases warm = http.get(url).trail().phases();
            assertThat(List.of(warm.dns(), warm.connect(), warm.tls())).containsOnly(Duration.ZERO);
            assertThat(http.send(Request.get(url).http1()).trail().protocol()).isEqualTo("HTTP/1.1");
        });
    }

    @Test
    void eachFetchIsOneFlightRecorderEventWithoutItsQuery(@TempDir Path folder) throws Exception {
        String broken = server.answerAndHangUp("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n");
        try (Recording recording = new Recording()) {
            recording.enable("weft.Fetch");
            recording.start();
            withFetcher(http -> {
                http.get(server.url("/a?key=hunter2"));
                http.open(Request.of("POST", server.url("/b"))).close();
                assertThatThrownBy(() -> http.get(broken)).isInstanceOf(FetchException.class);
            });
            recording.dump(folder.resolve("run.jfr"));
        }
        assertThat(RecordingFile.readAllEvents(folder.resolve("run.jfr")))
                .map(event -> Stream.of("method", "url", "status", "error", "protocol")
                        .map(field -> String.valueOf(event.<Object>getValue(field)))
                        .collect(Collectors.joining(" ")))
                .containsExactlyInAnyOrder(
                        "GET " + server.url("/a") + " 200 null HTTP/2",
                        "POST " + server.url("/b") + " 200 null HTTP/2",
                        "GET " + broken + " 200 truncated HTTP/2");
    }
}
