package weft.bench.released;

import org.apache.commons.pool2.impl.GenericObjectPool;

/** A pool closes while a worker still uses it. Every connection must be closed in the end. */
public final class PoolClose {
    private PoolClose() {}

    public static void main(String[] args) throws Exception {
        Connections connections = new Connections();
        GenericObjectPool<Object> pool = connections.newPool();
        Object connection = pool.borrowObject();
        Threads.together(() -> pool.returnObject(connection), pool::close);
        if (connections.open.get() != 0) {
            throw new AssertionError("The pool is closed, and a connection is still open");
        }
    }
}
