package weft.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.List;
import java.util.stream.Stream;

/** What the HTTP clients are asked to do, over and over. */
enum Work {
    PLAIN("1 KiB", 256, "/small"),
    TLS("1 KiB over TLS", 256, "/small"),
    HTTP2("1 KiB over HTTP/2", 256, "/small"),
    LARGE("1 MiB", 16, "/large"),
    DELAYED("5,000 in flight, 100 ms each", 5000, "/delayed");

    final String title;
    final int inFlight;
    private final String path;

    Work(String title, int inFlight, String path) {
        this.title = title;
        this.inFlight = inFlight;
        this.path = path;
    }

    String url(Nginx nginx) {
        return (this == TLS ? nginx.tlsOrigin() : this == HTTP2 ? nginx.http2Origin() : nginx.origin()) + path;
    }

    byte[] body() {
        return Nginx.SMALL.repeat(this == LARGE ? 1024 : 1).getBytes(US_ASCII);
    }

    /** The first is Weft. Only three of the blocking peers speak HTTP/2. */
    List<FetchContestant> contestants() {
        return Stream.of(FetchContestant.values())
                .filter(each -> switch (each) {
                    case WEFT, JETTY, OKHTTP, JAVA_NET_HTTP -> true;
                    case APACHE, URL_CONNECTION -> this != HTTP2;
                    case ASYNC_HTTP_CLIENT, BARE_SOCKETS -> this == PLAIN;
                })
                .toList();
    }
}
