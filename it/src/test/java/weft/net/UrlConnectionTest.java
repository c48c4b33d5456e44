package weft.net;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.tomakehurst.wiremock.client.WireMock;
import com.github.tomakehurst.wiremock.http.Fault;
import java.io.IOException;
import java.net.URI;
import javax.net.ssl.HttpsURLConnection;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import weft.Weft;
import weft.it.Crowd;
import weft.it.Site;
import weft.it.TestCertificate;

/** The JDK's oldest HTTP client, unmodified, after {@code install()}. */
class UrlConnectionTest {
    @AutoClose
    private static Site site;

    @BeforeAll
    static void install() {
        CooperativeSockets.install();
        site = new Site();
    }

    private static String fetch(String url) throws IOException {
        return Crowd.read(URI.create(url).toURL().openConnection());
    }

    @Test
    void hundredsOfPagesOverlapOnTheHubsSelector() throws Exception {
        assertThat(Crowd.fetchAll(site.crowd(300), UrlConnectionTest::fetch)).isGreaterThanOrEqualTo(300);
    }

    @Test
    void httpsOverlapsOnTheHubsSelector() throws Exception {
        var tls = TestCertificate.context().getSocketFactory();
        long events = Crowd.fetchAll(site.crowd(100), url -> {
            var connection =
                    (HttpsURLConnection) URI.create(site.secure(url)).toURL().openConnection();
            connection.setSSLSocketFactory(tls);
            return Crowd.read(connection);
        });
        assertThat(events).isGreaterThanOrEqualTo(100);
    }

    @ParameterizedTest
    @EnumSource(Fault.class)
    void faultIsAnIoExceptionInItsOwnTasklet(Fault fault) throws Exception {
        String faulty = site.serve(aResponse().withFault(fault));
        String sound = site.serve(WireMock.ok("sound").withChunkedDribbleDelay(5, 200));
        Weft.run(() -> {
            Weft.spawn(() -> assertThatThrownBy(() -> fetch(faulty)).isInstanceOf(IOException.class));
            assertThat(fetch(sound)).isEqualTo("sound");
        });
    }

    @Test
    void clientSurvivesKills() throws Exception {
        Crowd.assertSurvivesKills(site, UrlConnectionTest::fetch);
    }
}
