package weft.shop;

import io.lettuce.core.api.StatefulRedisConnection;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import weft.Tasklet;
import weft.Weft;

@RestController
class Storefront {
    record Product(String price, String shelf, String review, long views) {}

    private final Upstreams upstreams;
    private final StatefulRedisConnection<String, String> redis;
    private final Orders orders;
    private final Shipping shipping;

    Storefront(Upstreams upstreams, StatefulRedisConnection<String, String> redis, Orders orders, Shipping shipping) {
        this.upstreams = upstreams;
        this.redis = redis;
        this.orders = orders;
        this.shipping = shipping;
    }

    @GetMapping("/products/{item}")
    Product product(@PathVariable String item, @RequestParam(defaultValue = "PT2S") Duration within) throws Exception {
        return Weft.timeout(within, () -> Weft.scope(() -> fanOut(item)));
    }

    private Product fanOut(String item) throws Exception {
        Tasklet<String> price = Weft.spawn(() -> upstreams.price(item));
        Tasklet<String> shelf = Weft.spawn(() -> upstreams.shelf(item));
        Tasklet<String> review = Weft.spawn(() -> upstreams.review(item));
        long views = redis.async().incr("views:" + item).toCompletableFuture().join();
        return new Product(price.join(), shelf.join(), review.join(), views);
    }

    @PostMapping("/orders/{item}")
    void order(@PathVariable String item, @RequestParam(defaultValue = "PT2S") Duration within)
            throws TimeoutException {
        Weft.timeout(within, () -> orders.place(item, upstreams.price(item)));
        shipping.begin(item);
    }

    @ExceptionHandler(TimeoutException.class)
    @ResponseStatus(HttpStatus.GATEWAY_TIMEOUT)
    void tooLate() {}
}
