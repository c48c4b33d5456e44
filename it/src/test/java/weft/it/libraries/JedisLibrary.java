package weft.it.libraries;

import redis.clients.jedis.Connection;
import redis.clients.jedis.ConnectionPool;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;

final class JedisLibrary extends Library {
    private final ConnectionPool pool;

    JedisLibrary(int port) {
        ConnectionPool opened = new ConnectionPool(
                new HostAndPort("127.0.0.1", port),
                DefaultJedisClientConfig.builder().build());
        super(opened.getMaxTotal(), opened);
        pool = opened;
    }

    @Override
    void use(Holder holder) throws Exception {
        try (Connection connection = pool.getResource()) {
            Jedis jedis = new Jedis(connection);
            holder.hold((word, pause) -> {
                if (pause.isPositive()) {
                    jedis.blpop(pause.toMillis() / 1000.0, "an empty list");
                }
                return jedis.echo(word);
            });
        }
    }
}
