package weft.http.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import weft.Weft;
import weft.http.FetchException;
import weft.http.Fetcher;
import weft.http.FetcherBuilder;
import weft.http.Response;
import weft.http.internal.InternalSettings;

/** A server, and short ways to fetch from it. There are no retries unless a test asks for them. */
public abstract class FetcherFixture {
    @AutoClose
    public final ScriptedServer server;

    public final Transport transport;

    public final FetcherBuilder builder = builderWith(Map.of()).retries(0);

    public interface Session {
        void run(Fetcher http) throws Exception;
    }

    public FetcherFixture() {
        this(Transport.PLAIN);
    }

    public FetcherFixture(Transport transport) {
        this.transport = transport;
        this.server = new ScriptedServer("127.0.0.1", 0, transport);
        if (transport != Transport.PLAIN) {
            builder.sslContext(Pki.client());
        }
    }

    public void withFetcher(Session session) throws Exception {
        Weft.run(() -> {
            try (Fetcher http = builder.build()) {
                Weft.scope(() -> session.run(http));
            }
        });
    }

    public Response get(String url) throws Exception {
        try (Fetcher http = builder.build()) {
            return Weft.run(() -> http.get(url));
        }
    }

    public FetchException failure(String url) {
        Throwable thrown = catchThrowable(() -> get(url));
        assertThat(thrown).isInstanceOf(FetchException.class);
        return (FetchException) thrown;
    }

    /** With these proxy variables, in place of the machine's. */
    public static FetcherBuilder builderWith(Map<String, String> environment) {
        FetcherBuilder builder = Fetcher.builder();
        InternalSettings.of(builder).environment = environment;
        return builder;
    }
}
