package weft.it.libraries;

import com.mchange.v2.c3p0.ComboPooledDataSource;
import com.zaxxer.hikari.HikariDataSource;
import java.util.UUID;
import org.apache.commons.dbcp2.BasicDataSource;
import org.h2.jdbcx.JdbcConnectionPool;
import weft.it.Services;

/** Each is told where its server is, and nothing else. The numbers are the libraries' own default sizes. */
enum Libraries {
    JEDIS,
    HIKARI,
    DBCP2,
    H2_POOL,
    TOMCAT_JDBC,
    C3P0,
    OKHTTP,
    APACHE_HTTP,
    LOGBACK,
    CAFFEINE,
    GUAVA,
    RESILIENCE4J;

    Library open() throws Exception {
        return switch (this) {
            case JEDIS -> new JedisLibrary(Services.port("Redis", "WEFT_REDIS_PORT"));
            case HIKARI -> {
                HikariDataSource pool = new HikariDataSource();
                pool.setJdbcUrl(postgres());
                yield new JdbcLibrary(10, pool::getConnection, pool);
            }
            case DBCP2 -> {
                BasicDataSource pool = new BasicDataSource();
                pool.setUrl(postgres());
                yield new JdbcLibrary(8, pool::getConnection, pool);
            }
            case H2_POOL -> {
                JdbcConnectionPool pool = JdbcConnectionPool.create("jdbc:h2:mem:" + UUID.randomUUID(), "", "");
                yield new JdbcLibrary(10, pool::getConnection, pool::dispose);
            }
            case TOMCAT_JDBC -> {
                var pool = new org.apache.tomcat.jdbc.pool.DataSource();
                pool.setDriverClassName("org.postgresql.Driver");
                pool.setUrl(postgres());
                yield new JdbcLibrary(100, pool::getConnection, pool::close);
            }
            case C3P0 -> {
                String url = postgres();
                ComboPooledDataSource pool = new ComboPooledDataSource();
                pool.setJdbcUrl(url);
                yield new JdbcLibrary(15, pool::getConnection, pool);
            }
            case OKHTTP -> HttpLibraries.okHttp();
            case APACHE_HTTP -> HttpLibraries.apache();
            case LOGBACK -> Wrappers.logback();
            case CAFFEINE -> Wrappers.caffeine();
            case GUAVA -> Wrappers.guava();
            case RESILIENCE4J -> Wrappers.resilience4j();
        };
    }

    static String postgres() {
        return "jdbc:postgresql://127.0.0.1:" + Services.port("PostgreSQL", "WEFT_POSTGRES_PORT")
                + "/postgres?user=weft";
    }
}
