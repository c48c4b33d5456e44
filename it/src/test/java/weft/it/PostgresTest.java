package weft.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;

class PostgresTest extends PoolContract {
    @AutoClose
    private final HikariDataSource pool = new HikariDataSource();

    @BeforeEach
    void configurePool() throws SQLException {
        pool.setJdbcUrl(
                "jdbc:postgresql://127.0.0.1:" + Services.port("PostgreSQL", "WEFT_POSTGRES_PORT") + "/postgres");
        pool.setUsername("weft");
        pool.setMaximumPoolSize(POOL_SIZE);
        pool.getConnection().close();
    }

    @Override
    Loan borrow() throws SQLException {
        Connection connection = pool.getConnection();
        return new Loan() {
            @Override
            public String echo(String word, Duration pause) throws SQLException {
                try (PreparedStatement query = connection.prepareStatement("select ?::text, pg_sleep(?)")) {
                    query.setString(1, word);
                    query.setDouble(2, pause.toMillis() / 1000.0);
                    try (ResultSet rows = query.executeQuery()) {
                        assertThat(rows.next()).isTrue();
                        return rows.getString(1);
                    }
                }
            }

            @Override
            public void close() {
                assertThatCode(connection::close).doesNotThrowAnyException();
            }
        };
    }

    @Override
    int onLoan() {
        return pool.getHikariPoolMXBean().getActiveConnections();
    }
}
