package weft.crawl.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Statements on a connection. Both databases take the same ones. */
public final class Sql {
    /** The body of a transaction. It may be run again, after a lost connection. */
    public interface Work<T> {
        T run(Sql sql) throws SQLException;
    }

    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    public interface RowVisitor {
        void visit(ResultSet row) throws SQLException;
    }

    private final Connection connection;

    public Sql(Connection connection) {
        this.connection = connection;
    }

    /** The parameters of an IN list. */
    public static String marks(int count) {
        return "(" + String.join(",", Collections.nCopies(count, "?")) + ")";
    }

    /** Both drivers stay in auto-commit mode, since each kind of transaction begins in a way of its own. */
    public <T> T transact(String begin, Work<T> work) throws SQLException {
        try {
            execute(begin);
            T result = work.run(this);
            execute("COMMIT");
            return result;
        } catch (Throwable failed) {
            try {
                execute("ROLLBACK");
            } catch (SQLException alreadyOver) {
                failed.addSuppressed(alreadyOver);
            }
            throw failed;
        }
    }

    public void execute(String text) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(text);
        }
    }

    public int update(String text, Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(text)) {
            return bind(statement, values).executeUpdate();
        }
    }

    public void forEach(String text, RowVisitor visitor, Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(text);
                ResultSet rows = bind(statement, values).executeQuery()) {
            while (rows.next()) {
                visitor.visit(rows);
            }
        }
    }

    public <T> List<T> list(String text, RowReader<T> reader, Object... values) throws SQLException {
        List<T> list = new ArrayList<>();
        forEach(text, row -> list.add(reader.read(row)), values);
        return list;
    }

    public long number(String text, Object... values) throws SQLException {
        return list(text, row -> row.getLong(1), values).getFirst();
    }

    public boolean exists(String text, Object... values) throws SQLException {
        return !list(text + " LIMIT 1", _ -> true, values).isEmpty();
    }

    public Batch batch(String text) {
        return new Batch(text);
    }

    /** PostgreSQL's text cannot hold NUL, and SQLite's functions stop at it. */
    static String withoutNul(String text) {
        return text.replace('\0', '\uFFFD');
    }

    private static PreparedStatement bind(PreparedStatement statement, @Nullable Object[] values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i] instanceof String text ? withoutNul(text) : values[i]);
        }
        return statement;
    }

    /** One statement for many rows, in one round trip. */
    public final class Batch {
        private final String text;
        private final List<@Nullable Object[]> rows = new ArrayList<>();

        private Batch(String text) {
            this.text = text;
        }

        public void add(@Nullable Object... values) {
            rows.add(values);
        }

        public int size() {
            return rows.size();
        }

        /** Returns how many rows each changed. */
        public int[] run() throws SQLException {
            if (rows.isEmpty()) {
                return new int[0];
            }
            try (PreparedStatement statement = connection.prepareStatement(text)) {
                for (@Nullable Object[] row : rows) {
                    bind(statement, row).addBatch();
                }
                rows.clear();
                return statement.executeBatch();
            }
        }
    }
}
