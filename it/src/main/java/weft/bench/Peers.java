package weft.bench;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.net.http.HttpClient.Version;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.X509TrustManager;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.pool.PoolConcurrencyPolicy;
import org.apache.hc.core5.util.TimeValue;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.RandomConnectionPool;
import org.eclipse.jetty.http.HttpCookieStore;
import org.eclipse.jetty.http2.client.HTTP2Client;
import org.eclipse.jetty.http2.client.transport.HttpClientTransportOverHTTP2;
import org.eclipse.jetty.io.ArrayByteBufferPool;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.Invocable;
import org.eclipse.jetty.util.thread.VirtualThreadPool;

/** The other blocking clients, each with room for every connection, and without what the work does not need. */
final class Peers {
    private Peers() {}

    /** Its callbacks run on its selector's thread, and both its pools are the ones that did best. */
    static Callable<byte[]> jetty(Work work, URI url) throws Exception {
        HttpClient client = work == Work.HTTP2
                ? new HttpClient(new HttpClientTransportOverHTTP2(new HTTP2Client()))
                : new HttpClient();
        client.setSslContextFactory(new SslContextFactory.Client());
        client.getSslContextFactory().setSslContext(SSLContext.getDefault());
        client.setMaxConnectionsPerDestination(work == Work.HTTP2 ? 1 : work.inFlight);
        client.setMaxRequestsQueuedPerDestination(2 * work.inFlight);
        client.setIdleTimeout(0);
        client.setConnectTimeout(600_000);
        client.setResponseBufferSize(work == Work.LARGE ? 65_536 : 16_384);
        client.setHttpCookieStore(new HttpCookieStore.Empty());
        client.setExecutor(new VirtualThreadPool(2 * work.inFlight));
        client.setByteBufferPool(new ArrayByteBufferPool(0, 2048, 65_536, 256));
        client.getHttpClientTransport().setInvocationType(Invocable.InvocationType.NON_BLOCKING);
        if (work != Work.HTTP2) {
            client.getHttpClientTransport()
                    .setConnectionPoolFactory(destination -> new RandomConnectionPool(destination, work.inFlight, 1));
        }
        client.start();
        return () -> client.GET(url).getContent();
    }

    static Callable<byte[]> okHttp(Work work, URI url, X509TrustManager trust) throws Exception {
        OkHttpClient client = new OkHttpClient.Builder()
                .connectionPool(new ConnectionPool(work.inFlight, 5, TimeUnit.MINUTES))
                .sslSocketFactory(SSLContext.getDefault().getSocketFactory(), trust)
                .connectTimeout(Duration.ZERO)
                .readTimeout(Duration.ZERO) // Spares it its watchdog thread.
                .writeTimeout(Duration.ZERO)
                .build();
        Request request = new Request.Builder().url(url.toString()).build();
        return () -> {
            try (okhttp3.Response response = client.newCall(request).execute()) {
                return response.body().bytes();
            }
        };
    }

    static Callable<byte[]> apache(Work work, URI url) {
        CloseableHttpClient client = HttpClients.createMinimal(PoolingHttpClientConnectionManagerBuilder.create()
                .useSystemProperties()
                .setPoolConcurrencyPolicy(PoolConcurrencyPolicy.LAX)
                .setMaxConnPerRoute(work.inFlight)
                .setMaxConnTotal(work.inFlight)
                .setDefaultConnectionConfig(ConnectionConfig.custom()
                        .setValidateAfterInactivity(TimeValue.NEG_ONE_MILLISECOND)
                        .build())
                .build());
        return () -> client.execute(new HttpGet(url), response -> EntityUtils.toByteArray(response.getEntity()));
    }

    static Callable<byte[]> urlConnection(Work work, URI url) throws IOException {
        System.setProperty("http.maxConnections", String.valueOf(work.inFlight));
        System.setProperty("http.keepAlive.time.server", "600");
        URL parsed = url.toURL();
        return () -> {
            URLConnection connection = parsed.openConnection();
            try (InputStream body = connection.getInputStream()) {
                byte[] known = new byte[Math.max(0, connection.getContentLength())];
                return body.readNBytes(known, 0, known.length) > 0 ? known : body.readAllBytes();
            }
        };
    }

    static Callable<byte[]> javaNetHttp(Work work, URI url) {
        var client = java.net.http.HttpClient.newBuilder()
                .version(work == Work.HTTP2 ? Version.HTTP_2 : Version.HTTP_1_1)
                .executor(Runnable::run)
                .build();
        return sending(client, url);
    }

    static Callable<byte[]> sending(java.net.http.HttpClient client, URI url) {
        HttpRequest request = HttpRequest.newBuilder(url).build();
        return () ->
                client.send(request, HttpResponse.BodyHandlers.ofByteArray()).body();
    }
}
