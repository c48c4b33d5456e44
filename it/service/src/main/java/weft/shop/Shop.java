package weft.shop;

import io.lettuce.core.RedisClient;
import io.lettuce.core.api.StatefulRedisConnection;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import javax.sql.DataSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.web.client.RestClient;
import weft.http.Fetcher;
import weft.http.micrometer.FetcherMicrometer;
import weft.jdbc.CancellableDataSource;

@SpringBootApplication
class Shop {
    public static void main(String[] args) {
        SpringApplication.run(Shop.class, args);
    }

    @Bean
    Fetcher fetcher(MeterRegistry meters, ObservationRegistry observations) {
        return FetcherMicrometer.observe(Fetcher.builder(), meters, observations)
                .build();
    }

    @Bean
    RestClient rest(Fetcher fetcher) {
        return RestClient.builder()
                .requestFactory(new JdkClientHttpRequestFactory(fetcher.asHttpClient()))
                .build();
    }

    /** Wraps the pool that Spring Boot has made, so that its settings and meters stay as they are. */
    @Bean
    static BeanPostProcessor cancellableStatements() {
        return new BeanPostProcessor() {
            @Override
            public Object postProcessAfterInitialization(Object bean, String name) {
                return bean instanceof DataSource pool ? CancellableDataSource.around(pool) : bean;
            }
        };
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
