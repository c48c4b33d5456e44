package weft.http.jdk;

import static com.github.tomakehurst.wiremock.client.WireMock.equalTo;
import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.notFound;
import static com.github.tomakehurst.wiremock.client.WireMock.okForContentType;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.wireMockConfig;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.github.tomakehurst.wiremock.junit5.WireMockExtension;
import feign.Feign;
import feign.FeignException;
import feign.Headers;
import feign.RequestLine;
import feign.http2client.Http2Client;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.catalina.startup.Tomcat;
import org.jsoup.HttpStatusException;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.web.client.HttpClientErrorException;
import org.springframework.web.client.RestClient;
import weft.Weft;
import weft.http.Fetcher;

/** Other people's HTTP code, with its own defaults, on a fetcher that it has never heard of. */
class FrameworksTest {
    private static final int CALLERS = 24;

    @RegisterExtension
    static final WireMockExtension SERVER = WireMockExtension.newInstance()
            .options(wireMockConfig().bindAddress("127.0.0.1").dynamicPort().containerThreads(64))
            .build();

    @TempDir
    static Path folder;

    private static Tomcat tomcat;
    private static volatile Callable<String> servletsWork;

    @AutoClose
    private static Fetcher http;

    private final String base = "http://127.0.0.1:" + SERVER.getPort();

    interface Shop {
        @RequestLine("GET /page")
        String page();

        @RequestLine("POST /orders")
        @Headers("Content-Type: text/plain")
        String order(String item);

        @RequestLine("GET /missing")
        String missing();
    }

    enum Framework {
        SPRING_ON_CLIENT,
        SPRING_ON_URL,
        FEIGN_ON_CLIENT,
        FEIGN_ON_URL,
        JSOUP_ON_URL
    }

    /** Tomcat comes second, since it then takes the JVM's one URL factory, and has the JDK forget its handlers. */
    @BeforeAll
    static void installAndStartTomcat() throws Exception {
        System.setProperty(
                "jsoup.useHttpClient",
                "false"); // By default jsoup builds a client of the JDK's, which nobody can replace.
        http = Fetcher.builder().proxy("").header("From", "weft").build();
        http.installAsUrlHandler();
        tomcat = new Tomcat();
        tomcat.setBaseDir(folder.toString());
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        org.apache.catalina.Context context = tomcat.addContext("", null);
        Tomcat.addServlet(context, "work", new Work()).addMapping("/");
        tomcat.start();
    }

    @AfterAll
    static void stopTomcat() throws Exception {
        tomcat.stop();
        tomcat.destroy();
    }

    @BeforeEach
    void stub() {
        SERVER.stubFor(get("/page")
                .withHeader("From", equalTo("weft"))
                .willReturn(okForContentType("text/html; charset=utf-8", "café").withFixedDelay(10)));
        SERVER.stubFor(post("/orders")
                .withHeader("From", equalTo("weft"))
                .withRequestBody(equalTo("tea"))
                .willReturn(okForContentType("text/plain", "ordered")));
        SERVER.stubFor(get("/missing").willReturn(notFound().withBody("no such thing")));
    }

    @ParameterizedTest
    @EnumSource
    void worksFromTasklets(Framework framework) throws Exception {
        Callable<String> visit = visitWith(framework);
        List<String> results = new ArrayList<>();
        Weft.run(() -> IntStream.range(0, CALLERS).forEach(_ -> Weft.spawn(() -> results.add(visit.call()))));
        assertThat(results).hasSize(CALLERS).containsOnly("café ordered 404");
    }

    @ParameterizedTest
    @EnumSource
    void worksFromAServletContainersThreads(Framework framework) throws Exception {
        servletsWork = visitWith(framework);
        List<String> urls = Collections.nCopies(
                CALLERS, "http://127.0.0.1:" + tomcat.getConnector().getLocalPort());
        try (Fetcher outside =
                Fetcher.builder().proxy("").perHost(CALLERS).retries(0).build()) {
            assertThat(outside.fetchAll(urls))
                    .map(each -> each.response().text())
                    .hasSize(CALLERS)
                    .containsOnly("café ordered 404");
        }
    }

    private Callable<String> visitWith(Framework framework) {
        return switch (framework) {
            case SPRING_ON_CLIENT -> spring(new JdkClientHttpRequestFactory(http.asHttpClient()));
            case SPRING_ON_URL -> spring(new SimpleClientHttpRequestFactory());
            case FEIGN_ON_CLIENT ->
                feign(Feign.builder()
                        .client(new Http2Client(http.newHttpClientBuilder()
                                .followRedirects(HttpClient.Redirect.ALWAYS)
                                .connectTimeout(Duration.ofSeconds(10))
                                .build())));
            case FEIGN_ON_URL -> feign(Feign.builder());
            case JSOUP_ON_URL -> this::jsoup;
        };
    }

    private Callable<String> spring(ClientHttpRequestFactory factory) {
        RestClient rest =
                RestClient.builder().requestFactory(factory).baseUrl(base).build();
        return () -> rest.get().uri("/page").retrieve().body(String.class) + " "
                + rest.post().uri("/orders").body("tea").retrieve().body(String.class) + " "
                + catchThrowableOfType(
                                HttpClientErrorException.class,
                                rest.get().uri("/missing").retrieve()::toBodilessEntity)
                        .getStatusCode()
                        .value();
    }

    private Callable<String> feign(Feign.Builder builder) {
        Shop shop = builder.target(Shop.class, base);
        return () -> shop.page() + " " + shop.order("tea") + " "
                + catchThrowableOfType(FeignException.class, shop::missing).status();
    }

    private String jsoup() throws IOException {
        return Jsoup.connect(base + "/page").get().text() + " "
                + Jsoup.connect(base + "/orders")
                        .header("Content-Type", "text/plain")
                        .requestBody("tea")
                        .post()
                        .text() + " "
                + catchThrowableOfType(HttpStatusException.class, Jsoup.connect(base + "/missing")::get)
                        .getStatusCode();
    }

    private static final class Work extends HttpServlet {
        private static final long serialVersionUID = 1;

        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) throws ServletException {
            try {
                response.getOutputStream().write(servletsWork.call().getBytes(UTF_8));
            } catch (Exception e) {
                throw new ServletException(e);
            }
        }
    }
}
