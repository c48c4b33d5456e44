package weft.shop;

import com.zaxxer.hikari.HikariDataSource;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.StatefulRedisConnection;
import io.micrometer.context.ContextSnapshotFactory;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import javax.sql.DataSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.web.client.RestClient;
import weft.ContextHook;
import weft.Weft;
import weft.http.Fetcher;
import weft.jdbc.CancellableDataSource;

@SpringBootApplication
class Shop {
    public static void main(String[] args) {
        SpringApplication.run(Shop.class, args);
    }

    @Bean
    Fetcher fetcher(MeterRegistry meters, ObservationRegistry observations) {
        return Fetcher.builder().build();
    }

    @Bean
    RestClient rest(Fetcher fetcher) {
        return RestClient.builder()
                .requestFactory(new JdkClientHttpRequestFactory(fetcher.asHttpClient()))
                .build();
    }

    /** Gives each tasklet the trace of the request that spawned it. */
    @Bean
    ContextHook traceInTasklets() {
        ContextSnapshotFactory snapshots = ContextSnapshotFactory.builder().build();
        return Weft.carryContext(task -> snapshots.captureAll().wrap(task));
    }

    @Bean
    @ConfigurationProperties("shop.database")
    HikariDataSource pool() {
        return new HikariDataSource();
    }

    @Bean
    @Primary
    DataSource dataSource(HikariDataSource pool) {
        return CancellableDataSource.around(pool);
    }

    @Bean
    RedisClient redisClient(@Value("${shop.redis}") String url) {
        return RedisClient.create(url);
    }

    @Bean
    StatefulRedisConnection<String, String> redis(RedisClient client) {
        return client.connect();
    }
}
