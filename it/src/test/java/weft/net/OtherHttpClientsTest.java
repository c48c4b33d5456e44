package weft.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.impl.classic.BasicHttpClientResponseHandler;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weft.it.Crowd;
import weft.it.Site;
import weft.it.TestCertificate;

/** Apache HttpClient 5 and {@code java.net.http}, unmodified, after {@code install()}. */
class OtherHttpClientsTest {
    @AutoClose
    private static Site site;

    @BeforeAll
    static void install() {
        CooperativeSockets.install();
        site = new Site();
    }

    /** The pool is just as large as the crowd, so a single leaked slot would keep the crowd from gathering. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void apacheOverlapsAndLeaksNoPoolSlotToAKill(boolean secure) throws Exception {
        var pool = PoolingHttpClientConnectionManagerBuilder.create()
                .setTlsSocketStrategy(new DefaultClientTlsStrategy(TestCertificate.context()))
                .setMaxConnTotal(Crowd.PAGES)
                .setMaxConnPerRoute(Crowd.PAGES)
                .build();
        try (var apache = HttpClients.custom().setConnectionManager(pool).build()) {
            Crowd.Client client = url ->
                    apache.execute(new HttpGet(secure ? site.secure(url) : url), new BasicHttpClientResponseHandler());
            assertThat(Crowd.fetchAll(site.crowd(Crowd.PAGES), client)).isGreaterThanOrEqualTo(Crowd.PAGES);
            Crowd.assertSurvivesKills(site, client);
            assertThat(pool.getTotalStats().getLeased()).isZero();
        }
    }

    @Test
    void javaNetHttpOverlapsThoughNotOnTheHubsSelector() throws Exception {
        try (HttpClient jdk =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            Crowd.Client client = url -> jdk.send(
                            HttpRequest.newBuilder(URI.create(url)).build(), HttpResponse.BodyHandlers.ofString())
                    .body();
            assertThat(Crowd.fetchAll(site.crowd(Crowd.PAGES), client)).isZero();
            Crowd.assertSurvivesKills(site, client);
        }
    }
}
