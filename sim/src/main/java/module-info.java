import org.jspecify.annotations.NullMarked;

/** Network code in virtual time, on a network in memory, from a seed. The published jar has the descriptor in src/main/shaded instead. */
@NullMarked
module weft.sim {
    requires transitive weft.core;
    requires java.instrument;
    requires java.management;
    requires static com.google.errorprone.annotations;
    requires org.eclipse.jetty.http;
    requires org.eclipse.jetty.http2.hpack;
    requires static org.jspecify;
    requires static org.junit.jupiter.api;

    exports weft.sim;

    opens weft.sim to
            org.junit.platform.commons;
}
