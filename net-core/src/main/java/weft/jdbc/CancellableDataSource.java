package weft.jdbc;

import java.lang.reflect.Proxy;
import javax.sql.DataSource;

/**
 * Has a kill or a time-out cancel the statement that is running, and keep its connection. Without it the socket is closed, and the
 * server goes on with the query.
 *
 * {@snippet :
 * DataSource database = CancellableDataSource.around(pool);
 * }
 *
 * <p>The statement then throws {@link java.util.concurrent.CancellationException}, and so does any later one in the same time-out.
 * A rollback, a commit and a close still reach the server. If that does not answer within two seconds, the connection is aborted.
 */
@SuppressWarnings("exports") // Only those who use JDBC need its module.
public final class CancellableDataSource {
    private CancellableDataSource() {}

    /** The result is {@link AutoCloseable} if the source is, so a container still closes the pool. */
    public static DataSource around(DataSource source) {
        Class<?>[] types = source instanceof AutoCloseable
                ? new Class<?>[] {DataSource.class, AutoCloseable.class}
                : new Class<?>[] {DataSource.class};
        return (DataSource)
                Proxy.newProxyInstance(DataSource.class.getClassLoader(), types, new JdbcWrapper(source, null, null));
    }
}
