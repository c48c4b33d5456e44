package weft.it;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.urlPathMatching;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;

import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.client.WireMock;
import com.github.tomakehurst.wiremock.extension.ResponseDefinitionTransformerV2;
import com.github.tomakehurst.wiremock.http.ResponseDefinition;
import com.github.tomakehurst.wiremock.stubbing.ServeEvent;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import weft.hub.Uninterruptibly;

/** WireMock on loopback, over HTTP and HTTPS. */
public final class Site implements AutoCloseable {
    private final WireMockServer wireMock;
    private final AtomicInteger stubs = new AtomicInteger();
    private final Map<String, CountDownLatch> crowds = new ConcurrentHashMap<>();

    public Site() {
        wireMock = new WireMockServer(options()
                .bindAddress("127.0.0.1")
                .dynamicPort()
                .dynamicHttpsPort()
                .keystorePath(TestCertificate.KEY_STORE.toString())
                .keystorePassword(TestCertificate.PASSWORD)
                .keyManagerPassword(TestCertificate.PASSWORD)
                .keystoreType("PKCS12")
                .containerThreads(500)
                .jettyAcceptQueueSize(1024)
                .disableRequestJournal()
                .extensions(new WaitForCrowd()));
        wireMock.start();
        wireMock.stubFor(
                WireMock.get(urlPathMatching("/crowd.*")).willReturn(aResponse().withTransformers(WaitForCrowd.NAME)));
    }

    /** The same page over HTTPS. */
    public String secure(String url) {
        return url.replace("http://127.0.0.1:" + wireMock.port(), "https://localhost:" + wireMock.httpsPort());
    }

    /** Changes what a URL of {@link #serve} gives. */
    public void change(String url, ResponseDefinitionBuilder response) {
        wireMock.stubFor(
                WireMock.any(WireMock.urlPathEqualTo(URI.create(url).getPath())).willReturn(response));
    }

    /** Returns the URL that gives this response. */
    public String serve(ResponseDefinitionBuilder response) {
        String path = "/" + stubs.incrementAndGet();
        change(url(path), response);
        return url(path);
    }

    /**
     * Returns the URLs of slow pages, none of which is answered until all are being asked for at once. That proves
     * overlap without a stopwatch. {@link #bodyOf} gives each page's body.
     */
    public List<String> crowd(int pages) {
        String folder = "/crowd" + stubs.incrementAndGet();
        crowds.put(folder, new CountDownLatch(pages));
        return IntStream.range(0, pages)
                .mapToObj(page -> url(folder + "/" + page))
                .toList();
    }

    public static String bodyOf(String url) {
        return ("This is " + URI.create(url).getPath() + ". ").repeat(100);
    }

    @Override
    public void close() {
        wireMock.stop();
    }

    private String url(String path) {
        return "http://127.0.0.1:" + wireMock.port() + path;
    }

    private final class WaitForCrowd implements ResponseDefinitionTransformerV2 {
        static final String NAME = "crowd";

        @Override
        public ResponseDefinition transform(ServeEvent event) {
            String path = event.getRequest().getUrl();
            CountDownLatch crowd = crowds.get(path.substring(0, path.lastIndexOf('/')));
            crowd.countDown();
            Uninterruptibly.run(() -> {
                var _ = crowd.await(40, TimeUnit.SECONDS);
            });
            return crowd.getCount() > 0
                    ? aResponse()
                            .withStatus(409)
                            .withBody("The requests did not overlap")
                            .build()
                    : aResponse().withFixedDelay(100).withBody(bodyOf(path)).build();
        }

        @Override
        public boolean applyGlobally() {
            return false;
        }

        @Override
        public String getName() {
            return NAME;
        }
    }
}
