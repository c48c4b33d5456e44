package weft.shop;

import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** A schema of the shop's own, on the PostgreSQL that {@code scripts/with-services} starts. */
final class Database extends JdbcTemplate implements AutoCloseable {
    private final String name = "shop" + UUID.randomUUID().toString().replace("-", "");
    private final String url = "jdbc:postgresql://127.0.0.1:" + System.getenv("WEFT_POSTGRES_PORT")
            + "/postgres?user=weft&currentSchema=" + name;

    Database() {
        setDataSource(new DriverManagerDataSource(url));
        execute("create schema " + name);
    }

    String urlForShop() {
        return url + "&ApplicationName=" + name;
    }

    /** The process id and state of each of the shop's connections. */
    List<String> sessions() {
        return queryForList(
                "select pid || ' ' || state from pg_stat_activity where application_name = ? order by pid",
                String.class,
                name);
    }

    int rows(String table, String item) {
        return queryForObject("select count(*) from " + table + " where item = ?", Integer.class, item);
    }

    @Override
    public void close() {
        execute("drop schema " + name + " cascade");
    }
}
