package weft.shop;

import java.util.Objects;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;
import org.springframework.web.client.RestClient;

/** The three services that the shop calls. Nothing here knows of Weft. */
@Component
class Upstreams {
    private final RestClient rest;
    private final String prices;
    private final String warehouse;
    private final String reviews;

    Upstreams(RestClient rest, Environment settings) {
        this.rest = rest;
        this.prices = settings.getRequiredProperty("shop.prices");
        this.warehouse = settings.getRequiredProperty("shop.warehouse");
        this.reviews = settings.getRequiredProperty("shop.reviews");
    }

    String price(String item) {
        return get(prices + "/prices/{item}", item);
    }

    String shelf(String item) {
        return get(warehouse + "/shelves/{item}", item);
    }

    String review(String item) {
        return get(reviews + "/reviews/{item}", item);
    }

    void ship(String item) {
        rest.post().uri(warehouse + "/shipments/{item}", item).retrieve().toBodilessEntity();
    }

    private String get(String template, String item) {
        return Objects.requireNonNull(rest.get().uri(template, item).retrieve().body(String.class));
    }
}
