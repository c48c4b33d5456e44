package weft.http.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static weft.http.testing.ScriptedServer.on;

import org.junit.jupiter.api.Test;
import weft.http.Response;
import weft.http.testing.FetcherFixture;

class LookupRetryTest extends FetcherFixture {
    @Test
    void retryAsksTheResolverAgain() throws Exception {
        builder.retries(2);
        Response response = get(on("fails-twice", server.url("/")));
        assertThat(response.trail().attempts()).isEqualTo(3);
    }
}
