package weft.bench.released;

import org.apache.commons.pool2.impl.GenericObjectPool;

/** A watchdog condemns a connection as its user gives it back. Either may be too late, but the pool's counts must stay right. */
public final class PoolInvalidate {
    private PoolInvalidate() {}

    public static void main(String[] args) throws Exception {
        Connections connections = new Connections();
        try (GenericObjectPool<Object> pool = connections.newPool()) {
            Object connection = pool.borrowObject();
            Threads.together(
                    () -> {
                        try {
                            pool.returnObject(connection);
                        } catch (IllegalStateException _) {
                            // The watchdog came first.
                        }
                    },
                    () -> pool.invalidateObject(connection));
            if (pool.getNumActive() != 0 || pool.getNumIdle() != connections.open.get()) {
                throw new AssertionError("The pool counts %d active and %d idle connections, of %d"
                        .formatted(pool.getNumActive(), pool.getNumIdle(), connections.open.get()));
            }
        }
    }
}
