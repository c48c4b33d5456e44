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
import weft.Weft;
import weft.hub.CancelScope;
import weft.hub.OnCancel;
import weft.hub.Outcome;

/**
 * Stands before a data source, or before a connection, a statement or a result set that came of it.
 *
 * @param parent the wrapper of what it came from, and {@code parentProxy} that as its user has it
 */
record JdbcWrapper(
        Object target,
        @Nullable JdbcWrapper parent,
        @Nullable Object parentProxy) implements InvocationHandler {
    private static final Set<Class<?>> WRAPPED = Set.of(
            Connection.class, Statement.class, PreparedStatement.class, CallableStatement.class, ResultSet.class);

    /** A driver ignores a cancel that comes before it has sent the statement. */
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
        if (name.startsWith("execute") || name.equals("next") || name.equals("getMoreResults")) {
            return query(work);
        }
        if (target instanceof Connection || (parent != null && name.equals("close"))) {
            try (var _ = CancelScope.deferring(() -> {})) { // An interrupt would close the socket under a rollback.
                return work.call();
            }
        }
        return work.call();
    }

    private @Nullable Object query(Callable<@Nullable Object> work) throws Exception {
        if (CancelScope.isCallerCancelled()) {
            throw Outcome.rethrow(OnCancel.exit(null));
        }
        CountDownLatch ended = new CountDownLatch(1);
        return Weft.onCancel(() -> cancelUntil(ended), () -> {
            try {
                return work.call();
            } finally {
                ended.countDown();
            }
        });
    }

    private void cancelUntil(CountDownLatch ended) throws SQLException {
        try {
            do {
                nearest(Statement.class).cancel();
            } while (!ended.await(MILLIS_BETWEEN_CANCELS, TimeUnit.MILLISECONDS));
        } catch (SQLException | InterruptedException _) {
            if (ended.getCount() > 0) { // The driver cannot cancel, or the server does not answer.
                nearest(Connection.class).abort(Runnable::run);
            }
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
