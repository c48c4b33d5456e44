package weft.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import weft.Weft;
import weft.http.internal.InternalSettings;

/** A server, and short ways to fetch from it. There are no retries unless a test asks for them. */
abstract class FetcherFixture {
    @AutoClose
    final ScriptedServer server;

    final Transport transport;

    final FetcherBuilder builder = builderWith(Map.of()).retries(0);

    interface Session {
        void run(Fetcher http) throws Exception;
    }

    FetcherFixture() {
        this(Transport.PLAIN);
    }

    FetcherFixture(Transport transport) {
        this.transport = transport;
        this.server = new ScriptedServer("127.0.0.1", 0, transport);
        if (transport != Transport.PLAIN) {
            builder.sslContext(Pki.client());
        }
    }

    void withFetcher(Session session) throws Exception {
        Weft.run(() -> {
            try (Fetcher http = builder.build()) {
                Weft.scope(() -> session.run(http));
            }
        });
    }

    Response get(String url) throws Exception {
        try (Fetcher http = builder.build()) {
            return Weft.run(() -> http.get(url));
        }
    }

    FetchException failure(String url) {
        Throwable thrown = catchThrowable(() -> get(url));
        assertThat(thrown).isInstanceOf(FetchException.class);
        return (FetchException) thrown;
    }

    /** With these proxy variables, in place of the machine's. */
    static FetcherBuilder builderWith(Map<String, String> environment) {
        FetcherBuilder builder = Fetcher.builder();
        InternalSettings.of(builder).environment = environment;
        return builder;
    }
}
