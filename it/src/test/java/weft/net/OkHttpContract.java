package weft.net;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.util.List;
import java.util.stream.Stream;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weft.it.Crowd;
import weft.it.Site;
import weft.it.TestCertificate;

/** OkHttp, unmodified, on cooperative sockets. The subclasses differ in how it comes by them. */
abstract class OkHttpContract {
    @AutoClose
    private final Site site = new Site();

    abstract OkHttpClient.Builder builder();

    private Crowd.Client client(Protocol protocol, boolean secure) throws Exception {
        OkHttpClient client = builder()
                .protocols(Stream.of(protocol, Protocol.HTTP_1_1).distinct().toList())
                .sslSocketFactory(TestCertificate.context().getSocketFactory(), TestCertificate.trustManager())
                .dns(_ -> List.of(InetAddress.ofLiteral("127.0.0.1")))
                .readTimeout(ofSeconds(50))
                .build();
        return url -> {
            Request request =
                    new Request.Builder().url(secure ? site.secure(url) : url).build();
            try (okhttp3.Response response = client.newCall(request).execute()) {
                assertThat(response.protocol()).isEqualTo(protocol);
                return response.body().string();
            }
        };
    }

    @ParameterizedTest
    @CsvSource({"HTTP_1_1, false", "HTTP_1_1, true", "HTTP_2, true"})
    void requestsOverlapAndTheClientSurvivesKills(Protocol protocol, boolean secure) throws Exception {
        Crowd.Client client = client(protocol, secure);
        long socketWaits = Crowd.fetchAll(site.crowd(Crowd.PAGES), client);
        // With HTTP/2, a thread of OkHttp's takes the socket over, after a handshake that a quick server can spare any
        // wait.
        if (protocol == Protocol.HTTP_1_1) {
            assertThat(socketWaits).isGreaterThanOrEqualTo(Crowd.PAGES);
        }
        Crowd.assertSurvivesKills(site, client);
    }
}
