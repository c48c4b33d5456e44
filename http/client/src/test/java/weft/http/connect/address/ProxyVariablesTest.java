package weft.http.connect.address;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weft.http.internal.InternalSettings;
import weft.http.testing.FetcherFixture;
import weft.http.testing.ScriptedServer;
import weft.http.url.Url;

class ProxyVariablesTest extends FetcherFixture {
    private static boolean goesDirect(String url, Map<String, String> environment) throws Exception {
        return new Proxies("proxy.test", environment).proxyFor(Url.parse(url), null) == null;
    }

    @Test
    void emptyVariableHidesNoOther() throws Exception {
        assertThat(goesDirect("http://a.test", Map.of("no_proxy", "", "NO_PROXY", "a.test")))
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "127.0.0.1/8, 127.9.9.9, true",
        "10.1.2.3/16, 10.1.0.1, true",
        "10.1.2.3/16, 10.2.0.1, false",
        "0.0.0.0/0, 10.2.0.1, true",
        "fd00::1/8, [fd12::2], true",
        "0:0::1, [::1], true",
        "10.0.0.0/33, 10.0.0.0, false",
        "::/0, 10.0.0.1, false"
    })
    void rangeMayHaveBitsAfterItsPrefix(String range, String host, boolean direct) throws Exception {
        assertThat(goesDirect("http://" + host, Map.of("no_proxy", range))).isEqualTo(direct);
    }

    @Test
    void jvmsOwnProxyIsUsedWhereNoneIsNamed() throws Exception {
        System.setProperty("http.proxyHost", "127.0.0.1");
        System.setProperty("http.proxyPort", String.valueOf(server.port()));
        try {
            assertThat(get("http://my_shop.test/a").text()).isEqualTo("http://my_shop.test/a");
            assertThat(get(server.url("/local")).text()).isEqualTo("/local");
            builder.proxy("");
            assertThat(get(ScriptedServer.on("shop", server.url("/direct"))).text())
                    .isEqualTo("/direct");
        } finally {
            System.clearProperty("http.proxyHost");
        }
    }

    @Test
    void unsupportedProxyFailsOnlyTheUrlsThatNeedIt() throws Exception {
        InternalSettings.of(builder).environment = Map.of("https_proxy", "ftp://u:hunter2@x");
        assertThat(get(server.url("/")).status()).isEqualTo(200);
        assertThat(failure("https://127.0.0.1:" + server.port()))
                .hasMessageContaining("https_proxy")
                .hasMessageNotContaining("hunter2");
        assertThat(server.connections).hasValue(1);

        InternalSettings.of(builder).environment = Map.of("all_proxy", "socks4://x", "no_proxy", "127.0.0.1");
        assertThat(get(server.url("/")).status()).isEqualTo(200);
    }
}
