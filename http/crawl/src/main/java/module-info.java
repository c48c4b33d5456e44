import org.jspecify.annotations.NullMarked;

/** A polite crawler that survives being killed, on SQLite or PostgreSQL. */
@NullMarked
@SuppressWarnings("requires-automatic") // The PostgreSQL driver has no module descriptor.
module weft.crawl {
    requires transitive weft.http;
    requires com.github.luben.zstd_jni;
    requires java.sql;
    requires org.jsoup;
    requires org.postgresql.jdbc;
    requires org.xerial.sqlitejdbc;
    requires static org.jspecify;

    exports weft.crawl;

    opens weft.crawl.driver to
            org.postgresql.jdbc;
}
