/** The descriptor of the published jar, which contains Jetty and a part of ICU. Keep it in step with src/main/java's. */
module weft.http {
    requires transitive weft.core;
    requires transitive java.net.http;
    requires java.logging;
    requires java.naming;
    requires jdk.jfr;
    requires com.google.common;
    requires dec;
    requires org.htmlunit.cyberneko;
    requires org.slf4j;
    requires static com.github.luben.zstd_jni;
    requires static com.google.errorprone.annotations;
    requires static java.management;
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

    // ICU reads its data through the class loader.
    opens weft.http.shaded.icu.impl.data.icudata;

    uses weft.http.shaded.jetty.compression.Compression;
    uses weft.http.shaded.jetty.http.HttpFieldPreEncoder;
    uses weft.http.shaded.jetty.io.ssl.ALPNProcessor.Client;

    provides java.net.spi.URLStreamHandlerProvider with
            weft.http.jdk.url.UrlHandlerProvider;
    provides weft.http.shaded.jetty.compression.Compression with
            weft.http.shaded.jetty.compression.gzip.GzipCompression;
    provides weft.http.shaded.jetty.http.HttpFieldPreEncoder with
            weft.http.shaded.jetty.http.Http10FieldPreEncoder,
            weft.http.shaded.jetty.http.Http11FieldPreEncoder,
            weft.http.shaded.jetty.http2.hpack.HpackFieldPreEncoder;
    provides weft.http.shaded.jetty.io.ssl.ALPNProcessor.Client with
            weft.http.shaded.jetty.alpn.java.client.JDK9ClientALPNProcessor;
}
