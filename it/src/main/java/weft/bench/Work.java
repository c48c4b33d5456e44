package weft.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static weft.bench.FetchContestant.APACHE;
import static weft.bench.FetchContestant.ASYNC_HTTP_CLIENT;
import static weft.bench.FetchContestant.BARE_SOCKETS;
import static weft.bench.FetchContestant.JAVA_NET_HTTP;
import static weft.bench.FetchContestant.JETTY;
import static weft.bench.FetchContestant.OKHTTP;
import static weft.bench.FetchContestant.URL_CONNECTION;
import static weft.bench.FetchContestant.WEFT;
import static weft.bench.FetchContestant.WEFT_AS_HTTP_CLIENT;
import static weft.bench.FetchContestant.WEFT_AS_URL_HANDLER;
import static weft.bench.FetchContestant.WEFT_FROM_THREADS;

import java.util.List;

/** What the HTTP clients are asked to do, over and over. */
enum Work {
    PLAIN("1 KiB", 256, "/small"),
    TLS("1 KiB over TLS", 256, "/small"),
    HTTP2("1 KiB over HTTP/2", 256, "/small"),
    LARGE("1 MiB", 16, "/large"),
    DELAYED("5,000 in flight, 100 ms each", 5000, "/delayed"),
    THREADS("Fetcher from virtual threads", 256, "/small"),
    THREADS_TLS("Fetcher from virtual threads, over TLS", 256, "/small"),
    PLATFORM("Fetcher from platform threads", 256, "/small"),
    PLATFORM_TLS("Fetcher from platform threads, over TLS", 256, "/small"),
    HTTP_CLIENT("asHttpClient()", 256, "/small"),
    URL_HANDLER("URL.openStream() in tasklets", 256, "/small");

    final String title;
    final int inFlight;
    private final String path;

    Work(String title, int inFlight, String path) {
        this.title = title;
        this.inFlight = inFlight;
        this.path = path;
    }

    String url(Nginx nginx) {
        String origin = switch (this) {
            case TLS, THREADS_TLS, PLATFORM_TLS -> nginx.tlsOrigin();
            case HTTP2 -> nginx.http2Origin();
            default -> nginx.origin();
        };
        return origin + path;
    }

    byte[] body() {
        return Nginx.SMALL.repeat(this == LARGE ? 1024 : 1).getBytes(US_ASCII);
    }

    /** For the contestants that are not tasklets. */
    Thread.Builder threads() {
        return this == PLATFORM || this == PLATFORM_TLS ? Thread.ofPlatform() : Thread.ofVirtual();
    }

    /** The first is Weft. Only three of the blocking peers speak HTTP/2. */
    List<FetchContestant> contestants() {
        return switch (this) {
            case PLAIN ->
                List.of(WEFT, JETTY, OKHTTP, APACHE, URL_CONNECTION, JAVA_NET_HTTP, ASYNC_HTTP_CLIENT, BARE_SOCKETS);
            case TLS, DELAYED -> List.of(WEFT, JETTY, OKHTTP, APACHE, URL_CONNECTION, JAVA_NET_HTTP);
            // On one core, java.net.http takes gigabytes for these, and does not always finish.
            case LARGE -> List.of(WEFT, JETTY, OKHTTP, APACHE, URL_CONNECTION);
            case HTTP2 -> List.of(WEFT, JETTY, OKHTTP, JAVA_NET_HTTP);
            case THREADS, THREADS_TLS, PLATFORM, PLATFORM_TLS -> List.of(WEFT_FROM_THREADS, URL_CONNECTION);
            case HTTP_CLIENT -> List.of(WEFT_AS_HTTP_CLIENT, JAVA_NET_HTTP);
            case URL_HANDLER -> List.of(WEFT_AS_URL_HANDLER, URL_CONNECTION);
        };
    }
}
