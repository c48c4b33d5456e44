package weft.it;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import redis.clients.jedis.Connection;
import redis.clients.jedis.ConnectionPool;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;

class JedisTest extends PoolContract {
    private ConnectionPool pool;

    @BeforeEach
    void openPool() {
        HostAndPort server = new HostAndPort("127.0.0.1", Services.port("Redis", "WEFT_REDIS_PORT"));
        pool = new ConnectionPool(
                server, DefaultJedisClientConfig.builder().timeoutMillis(30_000).build());
        pool.setMaxTotal(POOL_SIZE);
        pool.setMaxIdle(POOL_SIZE);
        pool.setMaxWait(ofSeconds(20)); // With no limit, Commons Pool 2.13 spins while another borrower connects.
        pool.setMinIdle(1); // A killed borrower cannot connect its replacement, so the pool's own thread must.
        pool.setDurationBetweenEvictionRuns(Duration.ofMillis(200));
    }

    @AfterEach
    void closePool() {
        if (pool != null) {
            pool.close();
        }
    }

    @Override
    Loan borrow() {
        Connection connection = pool.getResource();
        Jedis jedis = new Jedis(connection);
        return new Loan() {
            @Override
            public String echo(String word, Duration pause) {
                if (pause.isPositive()) {
                    assertThat(jedis.blpop(pause.toMillis() / 1000.0, "an empty list"))
                            .isNull();
                }
                return jedis.echo(word);
            }

            @Override
            public void close() {
                connection.close();
            }
        };
    }

    @Override
    int onLoan() {
        return pool.getNumActive();
    }
}
