package weft.it.libraries;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.concurrent.Callable;

/** A pool over PostgreSQL's driver, or H2's pool over its own embedded database. */
final class JdbcLibrary extends Library {
    private final Callable<Connection> borrow;

    JdbcLibrary(int capacity, Callable<Connection> borrow, AutoCloseable pool) {
        super(capacity, pool);
        this.borrow = borrow;
    }

    @Override
    void use(Holder holder) throws Exception {
        try (Connection connection = borrow.call()) {
            holder.hold((word, pause) -> {
                boolean embedded = connection.getMetaData().getURL().startsWith("jdbc:h2:");
                if (embedded) {
                    Thread.sleep(pause);
                }
                String sql = embedded ? "select ?::text, ?::float" : "select ?::text, pg_sleep(?)";
                try (PreparedStatement query = connection.prepareStatement(sql)) {
                    query.setString(1, word);
                    query.setDouble(2, pause.toMillis() / 1000.0);
                    try (ResultSet rows = query.executeQuery()) {
                        assertThat(rows.next()).isTrue();
                        return rows.getString(1);
                    }
                }
            });
        }
    }
}
