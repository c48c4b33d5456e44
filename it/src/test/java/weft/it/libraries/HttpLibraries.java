package weft.it.libraries;

import java.io.IOException;
import java.time.Duration;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.impl.classic.BasicHttpClientResponseHandler;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;

/** A caller holds a connection while a response is open. */
final class HttpLibraries {
    private HttpLibraries() {}

    /** Its blocking calls have no limit. */
    static Library okHttp() throws IOException {
        EchoSite site = new EchoSite();
        OkHttpClient client = new OkHttpClient();
        return new Library(40, site) {
            @Override
            void use(Holder holder) throws Exception {
                try (var _ = get("held", Duration.ZERO)) {
                    holder.hold((word, pause) -> {
                        try (Response response = get(word, pause)) {
                            return response.body().string();
                        }
                    });
                }
            }

            private Response get(String word, Duration pause) throws IOException {
                return client.newCall(
                                new Request.Builder().url(site.url(word, pause)).build())
                        .execute();
            }
        };
    }

    /** It has five connections for a route, so the echo takes another route than what is held. */
    static Library apache() throws IOException {
        EchoSite site = new EchoSite();
        CloseableHttpClient client = HttpClients.createDefault();
        return new Library(5, client, site) {
            @Override
            void use(Holder holder) throws Exception {
                HttpGet held = new HttpGet(site.url("held", Duration.ZERO).replace("127.0.0.1", "localhost"));
                try (var _ = client.executeOpen(null, held, null)) {
                    holder.hold((word, pause) ->
                            client.execute(new HttpGet(site.url(word, pause)), new BasicHttpClientResponseHandler()));
                }
            }
        };
    }
}
