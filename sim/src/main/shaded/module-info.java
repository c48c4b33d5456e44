/** The descriptor of the published jar, which contains Jetty. Keep it in step with src/main/java's. */
module weft.sim {
    requires transitive weft.core;
    requires java.instrument;
    requires static com.google.errorprone.annotations;
    requires org.slf4j;
    requires java.management;
    requires static org.jspecify;
    requires static org.junit.jupiter.api;

    exports weft.sim;

    opens weft.sim to
            org.junit.platform.commons;

    uses weft.sim.shaded.jetty.http.HttpFieldPreEncoder;

    provides weft.sim.shaded.jetty.http.HttpFieldPreEncoder with
            weft.sim.shaded.jetty.http.Http10FieldPreEncoder,
            weft.sim.shaded.jetty.http.Http11FieldPreEncoder,
            weft.sim.shaded.jetty.http2.hpack.HpackFieldPreEncoder;
}
