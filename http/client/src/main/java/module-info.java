import org.jspecify.annotations.NullMarked;

/** A blocking HTTP fetcher: Jetty's protocols, running on the hub. */
@NullMarked
// ICU and the Brotli decoder, "dec", have no module descriptor, and weft.crawl is built later.
@SuppressWarnings({"requires-automatic", "module"})
module weft.http {
    requires transitive weft.core;
    requires transitive java.net.http;
    requires jdk.jfr;
    requires com.google.common;
    requires com.ibm.icu;
    requires com.github.luben.zstd_jni;
    requires dec;
    requires org.eclipse.jetty.http;
    requires org.eclipse.jetty.http2.hpack;
    requires org.eclipse.jetty.io;
    requires org.htmlunit.cyberneko;
    requires static com.google.errorprone.annotations;
    requires static org.jspecify;

    exports weft.http;
    exports weft.http.advice;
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
            weft.crawl;
    exports weft.http.text to
            weft.bulk,
            weft.crawl;
    exports weft.http.schedule to
            weft.crawl;

    provides java.net.spi.URLStreamHandlerProvider with
            weft.http.jdk.url.UrlHandlerProvider;
}
