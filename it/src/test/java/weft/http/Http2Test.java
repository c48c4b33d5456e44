package weft.http;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.client.WireMock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import weft.Weft;
import weft.http.FetchException.Code;
import weft.it.ConnectProxy;
import weft.it.Site;
import weft.it.TestCertificate;

class Http2Test {
    @AutoClose
    private static final Site SITE = new Site();

    private final List<Boolean> overHttp2 = new ArrayList<>();
    private final FetcherBuilder builder = Fetcher.builder().retries(0).wireStep((call, rest) -> {
        Reply reply = rest.send(call);
        overHttp2.add(reply.isHttp2());
        return reply;
    });

    @AutoClose
    private final ConnectProxy proxy = new ConnectProxy();

    private Fetcher fetcher() throws Exception {
        return builder.sslContext(TestCertificate.context()).proxy(proxy.url()).build();
    }

    private static String serve(ResponseDefinitionBuilder response) {
        return SITE.secure(SITE.serve(response));
    }

    @Test
    void requestsAtOnceShareOneTunnelledConnection() throws Exception {
        builder.perHost(40);
        try (Fetcher http = fetcher()) {
            for (Fetched page :
                    http.fetchAll(SITE.crowd(40).stream().map(SITE::secure).toList())) {
                assertThat(page.response().text()).isEqualTo(Site.bodyOf(page.url()));
            }
        }
        assertThat(overHttp2).hasSize(40).containsOnly(true);
        assertThat(proxy.heads)
                .singleElement()
                .asString()
                .startsWith("CONNECT localhost:")
                .contains("Proxy-Authorization: Basic dTpw");
    }

    @Test
    void slowReaderOrKillOnOneStreamSparesTheOthers() throws Exception {
        builder.idleTimeout(ofSeconds(20));
        String large = serve(WireMock.ok("x".repeat(5_000_000)).withHeader("Content-Encoding", "identity"));
        try (Fetcher http = fetcher()) {
            Weft.run(() -> http.stream(large, (_, body) -> {
                assertThatThrownBy(() -> Weft.timeout(
                                ofMillis(100),
                                () -> http.get(serve(WireMock.ok().withFixedDelay(9000)))))
                        .isInstanceOf(TimeoutException.class);
                assertThat(http.stream(large, (_, other) -> other.readNBytes(9)).length)
                        .isEqualTo(9);
                assertThat(http.get(large).bytes()).hasSize(5_000_000);
                return assertThat(body.readAllBytes()).hasSize(5_000_000);
            }));
        }
        assertThat(proxy.heads).hasSize(1);
    }

    @Test
    void largeBodyGoesUpAndAHeadHasNone() throws Exception {
        String url =
                serve(WireMock.ok("{{request.method}} {{size request.body}}").withTransformers("response-template"));
        try (Fetcher http = fetcher()) {
            assertThat(http.send(Request.of("PUT", url).body("text/plain", "x".repeat(3_000_000)))
                            .text())
                    .isEqualTo("PUT 3000000");
            assertThat(http.send(Request.of("HEAD", serve(WireMock.ok("abc").withHeader("Content-Length", "3"))))
                            .bytes())
                    .isEmpty();
        }
        assertThat(overHttp2).containsExactly(true, true);
    }

    @Test
    void silentStreamTimesOutAndTheNextFetchGetsANewConnection() throws Exception {
        builder.idleTimeout(ofSeconds(2));
        try (Fetcher http = fetcher()) {
            assertThatThrownBy(() -> http.get(serve(WireMock.ok().withFixedDelay(9000))))
                    .hasFieldOrPropertyWithValue("code", Code.TIMEOUT);
            assertThat(http.get(serve(WireMock.ok("next"))).text()).isEqualTo("next");
        }
        assertThat(proxy.heads).hasSize(2);
    }

    @Test
    void oddTargetsGetAnAnswerOverOneProtocolOrTheOther() throws Exception {
        String url = serve(WireMock.ok());
        try (Fetcher http = fetcher()) {
            for (String end : List.of("?a|b[]=%", "/a%2Fb;c", "//a", "/a|b", "/%E9", "/90%+off", "/%00")) {
                var _ = http.get(url + end); // WireMock refuses most of them, but that is an answer.
            }
        }
        assertThat(overHttp2).containsExactly(true, true, true, true, true, false, false);
    }

    @Test
    void refusedTunnelIsAProxyError() throws Exception {
        try (Fetcher http = builder.proxy(proxy.url().replace("u:p@", "")).build()) {
            assertThatThrownBy(() -> http.get(serve(WireMock.ok())))
                    .hasFieldOrPropertyWithValue("code", Code.PROXY)
                    .hasMessageContaining("status 407");
        }
    }
}
