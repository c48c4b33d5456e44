package weft.shop;

import jakarta.annotation.PreDestroy;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import weft.BackgroundHub;
import weft.Weft;

@Component
class Shipping {
    private static final Logger LOG = LoggerFactory.getLogger(Shipping.class);

    private final BackgroundHub hub = Weft.hub().name("shipping").start();
    private final Upstreams upstreams;
    private final Orders orders;

    Shipping(Upstreams upstreams, Orders orders) {
        this.upstreams = upstreams;
        this.orders = orders;
    }

    void begin(String item) {
        var _ = hub.submit(() -> ship(item)).exceptionally(failure -> {
            LOG.error("Could not ship {}", item, failure);
            return null;
        });
    }

    private void ship(String item) {
        upstreams.ship(item);
        orders.markShipped(item);
    }

    @PreDestroy
    void finish() throws TimeoutException {
        hub.close(Duration.ofSeconds(20));
    }
}
