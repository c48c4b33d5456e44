package weft.bench.released;

import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;

/** Stand-ins for connections, which count how many of them are open. */
final class Connections extends BasePooledObjectFactory<Object> {
    final AtomicInteger open = new AtomicInteger();

    GenericObjectPool<Object> newPool() {
        GenericObjectPoolConfig<Object> config = new GenericObjectPoolConfig<>();
        config.setJmxEnabled(false);
        return new GenericObjectPool<>(this, config);
    }

    @Override
    public Object create() {
        open.incrementAndGet();
        return new Object();
    }

    @Override
    public PooledObject<Object> wrap(Object connection) {
        return new DefaultPooledObject<>(connection);
    }

    @Override
    public void destroyObject(PooledObject<Object> connection) {
        open.decrementAndGet();
    }
}
