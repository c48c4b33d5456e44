package weft.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.RandomConnectionPool;
import org.eclipse.jetty.http.HttpCookieStore;
import org.eclipse.jetty.io.ArrayByteBufferPool;
import org.eclipse.jetty.util.thread.Invocable;
import org.eclipse.jetty.util.thread.VirtualThreadPool;
import weft.Weft;
import weft.http.Fetcher;

/** The HTTP clients, each with room for every connection. */
enum FetchContestant {
    WEFT("Weft's Fetcher") {
        @Override
        Callable<byte[]> client(String url) {
            Fetcher fetcher = Fetcher.builder()
                    .concurrency(CONNECTIONS)
                    .perHost(CONNECTIONS)
                    .build();
            return () -> fetcher.get(url).bytes();
        }
    },
    JETTY("stock Jetty") {
        @Override
        Callable<byte[]> client(String url) throws Exception {
            return start(stockJetty(), url);
        }
    },
    OKHTTP("OkHttp") {
        @Override
        Callable<byte[]> client(String url) {
            OkHttpClient client = new OkHttpClient.Builder()
                    .connectionPool(new ConnectionPool(CONNECTIONS, 5, TimeUnit.MINUTES))
                    .readTimeout(Duration.ZERO) // Spares it its watchdog thread.
                    .writeTimeout(Duration.ZERO)
                    .build();
            Request request = new Request.Builder().url(url).build();
            return () -> {
                try (okhttp3.Response response = client.newCall(request).execute()) {
                    return response.body().bytes();
                }
            };
        }
    },
    URL_CONNECTION("HttpURLConnection") {
        @Override
        Callable<byte[]> client(String url) throws IOException {
            System.setProperty("http.maxConnections", String.valueOf(CONNECTIONS));
            URL parsed = URI.create(url).toURL();
            return () -> {
                try (InputStream body = parsed.openStream()) {
                    return body.readAllBytes();
                }
            };
        }
    },
    JAVA_NET_HTTP("java.net.http") {
        @Override
        Callable<byte[]> client(String url) {
            var client = java.net.http.HttpClient.newBuilder()
                    .version(java.net.http.HttpClient.Version.HTTP_1_1)
                    .executor(Executors.newVirtualThreadPerTaskExecutor())
                    .build();
            HttpRequest request = HttpRequest.newBuilder(URI.create(url)).build();
            return () -> client.send(request, HttpResponse.BodyHandlers.ofByteArray())
                    .body();
        }
    },
    /** No longer stock: its callbacks run on its selector's thread, and both its pools are replaced. */
    TUNED_JETTY("tuned Jetty") {
        @Override
        Callable<byte[]> client(String url) throws Exception {
            HttpClient client = stockJetty();
            client.setByteBufferPool(new ArrayByteBufferPool(0, 2048, 65_536, CONNECTIONS));
            client.getHttpClientTransport().setInvocationType(Invocable.InvocationType.NON_BLOCKING);
            client.getHttpClientTransport()
                    .setConnectionPoolFactory(destination -> new RandomConnectionPool(destination, CONNECTIONS, 1));
            return start(client, url);
        }
    };

    static final String BODY = "0123456789abcdef".repeat(64);

    private static final int CONNECTIONS = 256;

    private final String label;

    FetchContestant(String label) {
        this.label = label;
    }

    abstract Callable<byte[]> client(String url) throws Exception;

    static HttpClient stockJetty() {
        HttpClient client = new HttpClient();
        client.setMaxConnectionsPerDestination(CONNECTIONS);
        client.setHttpCookieStore(new HttpCookieStore.Empty());
        client.setExecutor(new VirtualThreadPool());
        return client;
    }

    static Callable<byte[]> start(HttpClient client, String url) throws Exception {
        client.start();
        URI uri = URI.create(url);
        return () -> client.GET(uri).getContent();
    }

    static void main(String[] args) throws Exception {
        Meter meter = Meter.start();
        FetchContestant contestant = valueOf(args[0]);
        Callable<byte[]> client = contestant.client(args[1]);
        byte[] expected = BODY.getBytes(US_ASCII);
        Runnable loop = () -> meter.repeat(() -> {
            if (!Arrays.equals(client.call(), expected)) {
                throw new IOException("Wrong body");
            }
        });
        if (contestant == WEFT) {
            Weft.run(() -> IntStream.range(0, CONNECTIONS).forEach(_ -> Weft.spawn(loop::run)));
        } else {
            IntStream.range(0, CONNECTIONS).forEach(_ -> Thread.startVirtualThread(loop));
        }
    }

    @Override
    public String toString() {
        return label;
    }
}
