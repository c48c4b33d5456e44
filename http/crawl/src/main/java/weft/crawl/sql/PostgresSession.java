package weft.crawl.sql;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.crawl.CrawlException;

/** One connection, opened when it is needed, for one caller at a time. */
public final class PostgresSession implements AutoCloseable {
    /** How long a crawler waits for a server that has gone away. */
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private static final Duration BETWEEN_ATTEMPTS = Duration.ofMillis(500);

    /** A lost connection, a server that stops, starts, is full or has become a standby, and a transaction that it gave up on. */
    private static final Pattern PASSING_STATES = Pattern.compile("08...|57P0[1235]|53300|40...|25P03|25006");

    /** A value that is not valid, or is over one of the server's limits. */
    private static final Pattern DATA_STATES = Pattern.compile("22...|54...");

    /** The tables grow faster than their statistics, and a plan made for an empty one would scan the full one. */
    private static final String PLANNER = "SET enable_seqscan = off; SET enable_bitmapscan = off; SET jit = off; ";

    public interface Use<T> {
        T with(Connection connection) throws SQLException;
    }

    private final PostgresAddress address;
    private final String setUp;
    private final ReentrantLock lock = new ReentrantLock(true);
    private @Nullable Connection connection;
    private @Nullable Runnable onLoss;
    private int connections;

    public PostgresSession(PostgresAddress address, String setUp) {
        this.address = address;
        this.setUp = PLANNER + setUp;
    }

    /** From now on, the session outlasts a restart of the server, and is for tasklets only. */
    public PostgresSession reconnecting(Runnable afterLoss) {
        onLoss = afterLoss;
        return this;
    }

    /** How many it has opened. */
    public int connections() {
        return connections;
    }

    public <T> T transact(String begin, Sql.Work<T> work) {
        return use(open -> new Sql(open).transact(begin, work));
    }

    public <T> T use(Use<T> use) {
        for (Duration waited = Duration.ZERO, start = null; ; ) {
            try {
                T result = attempt(use);
                if (start != null && onLoss != null) {
                    onLoss.run();
                }
                return result;
            } catch (SQLException e) {
                if (DATA_STATES.matcher(String.valueOf(e.getSQLState())).matches()) {
                    throw new ValueRefusedException(address + ": " + reason(e), e);
                }
                if (onLoss == null
                        || waited.compareTo(PATIENCE) > 0
                        || !PASSING_STATES
                                .matcher(String.valueOf(e.getSQLState()))
                                .matches()) {
                    throw new CrawlException(CrawlException.Reason.STORAGE, address + ": " + reason(e), e);
                }
            }
            start = start == null ? Weft.elapsed() : start;
            Weft.sleep(BETWEEN_ATTEMPTS);
            waited = Weft.elapsed().minus(start);
        }
    }

    private <T> T attempt(Use<T> use) throws SQLException {
        lock.lock();
        try {
            if (connection == null) {
                connection = address.connect();
                connections++;
                new Sql(connection).execute(setUp);
            }
            return use.with(connection);
        } catch (SQLException | Error e) {
            close();
            throw e;
        } finally {
            lock.unlock();
        }
    }

    /** A batch's own message quotes its values, and so whole pages. */
    private static String reason(SQLException e) {
        SQLException first = Objects.requireNonNullElse(e.getNextException(), e);
        return String.valueOf(first.getMessage()).lines().findFirst().orElse("");
    }

    @Override
    public void close() {
        Connection open = connection;
        connection = null;
        try {
            if (open != null) {
                open.close();
            }
        } catch (SQLException _) {
            // The server rolls back whatever was under way.
        }
    }
}
