package weft.jdbc;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import weft.hub.CancelScope;
import weft.hub.OnCancel;
import weft.hub.Outcome;

/**
 * Stands before a data source, or before a connection, a statement or a result set that came of it.
 *
 * @param parent the wrapper of the object that made the target
 * @param parentProxy the proxy that the parent stands behind
 */
record JdbcWrapper(
        Object target,
        @Nullable JdbcWrapper parent,
        @Nullable Object parentProxy) implements InvocationHandler {
    private static final Set<Class<?>> WRAPPED = Set.of(
            Connection.class, Statement.class, PreparedStatement.class, CallableStatement.class, ResultSet.class);

    /** A cancel that comes before the server has begun the statement is lost. */
    private static final long MILLIS_BETWEEN_CANCELS = 100;

    @Override
    @SuppressWarnings("ReferenceEquality") // A proxy is equal only to itself.
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Exception {
        String name = method.getName();
        Class<?> type = method.getReturnType();
        if (name.equals("equals")) {
            return proxy == arguments[0];
        }
        if (name.equals("unwrap") && ((Class<?>) arguments[0]).isInstance(proxy)) {
            return proxy;
        }
        if (WRAPPED.contains(type) && type.isInstance(parentProxy)) { // As from getConnection() of a statement
            return parentProxy;
        }
        Object result = call(name, () -> invokeOnTarget(method, arguments));
        return result != null && WRAPPED.contains(type)
                ? Proxy.newProxyInstance(
                        type.getClassLoader(), new Class<?>[] {type}, new JdbcWrapper(result, this, proxy))
                : result;
    }

    private @Nullable Object call(String name, Callable<@Nullable Object> work) throws Exception {
        boolean isQuery = name.startsWith("execute") || name.equals("next") || name.equals("getMoreResults");
        if (!isQuery && !(target instanceof Connection) && !(parent != null && name.equals("close"))) {
            return work.call();
        }
        if (isQuery && CancelScope.isCallerCancelled()) {
            throw Outcome.rethrow(OnCancel.exit(null));
        }
        CountDownLatch ended = new CountDownLatch(1);
        Callable<@Nullable Object> body = () -> {
            try {
                return work.call();
            } finally {
                ended.countDown();
            }
        };
        // The rest may be a rollback or a commit, under which an interrupt would close the socket.
        return isQuery
                ? OnCancel.run(() -> stop(ended, true), body)
                : OnCancel.runToFinish(() -> stop(ended, false), body);
    }

    /** Waits for the call to end, and aborts the connection if it does not. Returns whether it has ended by itself. */
    private boolean stop(CountDownLatch ended, boolean cancels) throws SQLException {
        try {
            if (cancels) {
                cancelUntil(ended);
            }
            ended.await();
        } catch (SQLException | InterruptedException _) { // The driver cannot cancel, or the time is up.
            if (ended.getCount() > 0) {
                nearest(Connection.class).abort(Runnable::run);
                return false;
            }
        }
        return true;
    }

    private void cancelUntil(CountDownLatch ended) throws SQLException, InterruptedException {
        Statement statement = nearest(Statement.class);
        statement.cancel();
        while (!ended.await(MILLIS_BETWEEN_CANCELS, TimeUnit.MILLISECONDS)) {
            if (!cancelsOnPostgres(nearest(Connection.class))) {
                statement.cancel();
            }
        }
    }

    /** That driver cancels a statement only once, and never while it fetches a cursor's rows. Its connection always can. */
    private static boolean cancelsOnPostgres(Connection connection) throws SQLException {
        try {
            Class<?> postgres = Class.forName(
                    "org.postgresql.PGConnection", false, Thread.currentThread().getContextClassLoader());
            if (connection.isWrapperFor(postgres)) {
                postgres.getMethod("cancelQuery").invoke(connection.unwrap(postgres));
                return true;
            }
            return false;
        } catch (ReflectiveOperationException _) {
            return false;
        }
    }

    private <T> T nearest(Class<T> type) {
        return type.isInstance(target)
                ? type.cast(target)
                : Objects.requireNonNull(parent).nearest(type);
    }

    private @Nullable Object invokeOnTarget(Method method, Object[] arguments) throws IllegalAccessException {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw Outcome.rethrow(Objects.requireNonNull(e.getCause()));
        }
    }
}
