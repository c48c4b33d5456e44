import org.jspecify.annotations.NullMarked;

/** A blocking HTTP fetcher on the hub. The published jar has the descriptor in src/main/shaded instead. */
@NullMarked
// ICU, Micrometer and the Brotli decoder, "dec", have no module descriptor, and weft.crawl is built later.
@SuppressWarnings({"requires-automatic", "module"})
module weft.http {
    requires transitive weft.core;
    requires transitive java.net.http;
    requires jdk.jfr;
    requires com.google.common;
    requires com.ibm.icu;
    requires dec;
    requires org.eclipse.jetty.client;
    requires org.eclipse.jetty.http2.client.transport;
    requires org.htmlunit.cyberneko;
    requires static com.github.luben.zstd_jni;
    requires static com.google.errorprone.annotations;
    requires static micrometer.commons;
    requires static micrometer.core;
    requires static micrometer.observation;
    requires static org.jspecify;

    exports weft.http;
    exports weft.http.advice;
    exports weft.http.micrometer;
    exports weft.http.url;
    exports weft.http.coding to
            weft.crawl;
    exports weft.http.internal to
            weft.bulk,
            weft.crawl;
    exports weft.http.secrets to
            weft.bulk,
            weft.crawl;
    exports weft.http.judge to
            weft.bulk,
            weft.crawl;
    exports weft.http.memory to
            weft.bulk,
            weft.crawl;
    exports weft.http.text to
            weft.bulk,
            weft.crawl;
    exports weft.http.schedule to
            weft.crawl;

    provides java.net.spi.URLStreamHandlerProvider with
            weft.http.jdk.url.UrlHandlerProvider;
}
