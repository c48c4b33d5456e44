package weft.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static weft.bench.Processes.require;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import javax.net.ssl.X509TrustManager;
import org.asynchttpclient.AsyncHttpClient;
import org.asynchttpclient.Dsl;
import org.asynchttpclient.ListenableFuture;
import org.asynchttpclient.Request;
import org.asynchttpclient.Response;
import weft.Weft;
import weft.http.Fetcher;
import weft.net.CooperativeSockets;

/** The HTTP clients. Each keeps so many requests in flight, and compares every body. */
enum FetchContestant {
    WEFT("Weft"),
    WEFT_FROM_THREADS("Weft"),
    WEFT_AS_HTTP_CLIENT("Weft"),
    WEFT_AS_URL_HANDLER("Weft"),
    JETTY("Jetty"),
    OKHTTP("OkHttp"),
    APACHE("Apache HttpClient 5"),
    URL_CONNECTION("HttpURLConnection"),
    JAVA_NET_HTTP("java.net.http"),
    ASYNC_HTTP_CLIENT("AsyncHttpClient"),
    BARE_SOCKETS("Bare sockets");

    private final String label;

    FetchContestant(String label) {
        this.label = label;
    }

    boolean isBlockingPeer() {
        return this != WEFT && this != ASYNC_HTTP_CLIENT && this != BARE_SOCKETS;
    }

    /** The arguments are the contestant, the work, one URL or one for each contestant, and the server's certificate. */
    static void main(String[] args) throws Exception {
        Work work = Work.valueOf(args[1]);
        String[] urls = args[2].split(" ", -1);
        String address = urls[work.contestants().indexOf(valueOf(args[0])) % urls.length];
        URI url = URI.create(address);
        X509TrustManager trust = Nginx.trust(Path.of(args[3]));
        Load load = new Load(work, work.body(), Meter.start());
        switch (valueOf(args[0])) {
            case WEFT -> load.onTasklets(shared(get(fetcherFor(work), address)));
            case WEFT_FROM_THREADS -> load.onThreads(get(fetcherFor(work), address));
            case WEFT_AS_HTTP_CLIENT ->
                load.onThreads(Peers.sending(fetcherFor(work).asHttpClient(), url));
            case WEFT_AS_URL_HANDLER -> {
                fetcherFor(work).installAsUrlHandler();
                load.onTasklets(shared(Peers.urlConnection(work, url)));
            }
            case JETTY -> load.onThreads(Peers.jetty(work, url));
            case OKHTTP -> load.onThreads(Peers.okHttp(work, url, trust));
            case APACHE -> load.onThreads(Peers.apache(work, url));
            case URL_CONNECTION -> load.onThreads(Peers.urlConnection(work, url));
            case JAVA_NET_HTTP -> load.onThreads(Peers.javaNetHttp(work, url));
            case ASYNC_HTTP_CLIENT -> load.withCallbacks(url);
            case BARE_SOCKETS -> load.onTasklets(() -> bareSocket(url, load.expected));
        }
    }

    private static Fetcher fetcherFor(Work work) {
        return Fetcher.builder()
                .concurrency(work.inFlight)
                .perHost(work.inFlight)
                .proxy("")
                .connectTimeout(Duration.ofMinutes(10))
                .build();
    }

    private static Callable<byte[]> get(Fetcher fetcher, String url) {
        return () -> fetcher.get(url).bytes();
    }

    private static Callable<Callable<byte[]>> shared(Callable<byte[]> client) {
        return () -> client;
    }

    /** The limit: it parses nothing, and takes the response to have ended when its last bytes are the body. */
    private static Callable<byte[]> bareSocket(URI url, byte[] body) throws IOException {
        Socket socket = CooperativeSockets.factory().createSocket(url.getHost(), url.getPort());
        byte[] request =
                ("GET " + url.getPath() + " HTTP/1.1\r\nHost: " + url.getAuthority() + "\r\n\r\n").getBytes(US_ASCII);
        byte[] response = new byte[2 * body.length];
        return () -> {
            socket.getOutputStream().write(request);
            for (int end = 0;
                    end < body.length || !Arrays.equals(response, end - body.length, end, body, 0, body.length); ) {
                int count = socket.getInputStream().read(response, end, response.length - end);
                require(count > 0, "a body is wrong");
                end += count;
            }
            return body;
        };
    }

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Load(Work work, byte[] expected, Meter meter) {
        void onTasklets(Callable<Callable<byte[]>> clients) throws Exception {
            Weft.hub()
                    .stallThreshold(Duration.ofDays(1))
                    .run(() ->
                            IntStream.range(0, work.inFlight).forEach(_ -> Weft.spawn(() -> repeat(clients.call()))));
        }

        /** The first request comes alone, so that the others find a connection to share. */
        void onThreads(Callable<byte[]> client) throws Exception {
            client.call();
            IntStream.range(0, work.inFlight).forEach(_ -> work.threads().start(() -> repeat(client)));
        }

        void withCallbacks(URI url) {
            AsyncHttpClient client = Dsl.asyncHttpClient(Dsl.config()
                    .setIoThreadsCount(1)
                    .setCookieStore(null)
                    .setRequestTimeout(Duration.ofMillis(-1))
                    .setReadTimeout(Duration.ofMillis(-1))
                    .setConnectTimeout(Duration.ofMinutes(10))
                    .setValidateResponseHeaders(false));
            Request request = Dsl.get(url.toString()).build();
            IntStream.range(0, work.inFlight).forEach(_ -> chain(client, request));
        }

        private void chain(AsyncHttpClient client, Request request) {
            long start = System.nanoTime();
            ListenableFuture<Response> answer = client.executeRequest(request);
            var _ = answer.addListener(
                    () -> Meter.once(() -> {
                        check(answer.get().getResponseBodyAsBytes(), start);
                        chain(client, request);
                    }),
                    null);
        }

        private void repeat(Callable<byte[]> client) {
            Meter.repeatUncounted(() -> {
                long start = System.nanoTime();
                check(client.call(), start);
            });
        }

        private void check(byte[] body, long start) {
            require(Arrays.equals(body, expected), "a body is wrong");
            meter.countSince(start);
        }
    }

    @Override
    public String toString() {
        return label;
    }
}
