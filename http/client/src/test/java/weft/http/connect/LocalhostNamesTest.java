package weft.http.connect;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weft.http.testing.FetcherFixture;

class LocalhostNamesTest extends FetcherFixture {
    @ParameterizedTest
    @ValueSource(strings = {"app.localhost", "a.b.LOCALHOST", "app.localhost.", "localhost."})
    void nameUnderLocalhostIsLoopback(String name) throws Exception {
        assertThat(get("http://" + name + ":" + server.port() + "/").status()).isEqualTo(200);
    }
}
