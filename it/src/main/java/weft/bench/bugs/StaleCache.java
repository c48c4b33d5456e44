package weft.bench.bugs;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A reader fills the cache with a row that a writer has changed, and evicted, since it was read. */
public final class StaleCache {
    private final Map<String, Integer> table = new ConcurrentHashMap<>();
    private final Map<String, Integer> cache = new ConcurrentHashMap<>();
    private final boolean fixed;

    private StaleCache(boolean fixed) {
        this.fixed = fixed;
    }

    private int price(String item) {
        if (fixed) {
            return cache.computeIfAbsent(item, this::load);
        }
        Integer price = cache.get(item);
        if (price == null) {
            price = load(item);
            cache.put(item, price);
        }
        return price;
    }

    private int load(String item) {
        return table.getOrDefault(item, 0);
    }

    private void setPrice(String item, int price) {
        table.put(item, price);
        cache.remove(item);
    }

    static void run(boolean fixed) throws Exception {
        StaleCache shop = new StaleCache(fixed);
        List<String> items = List.of("tea", "milk", "rice", "salt", "soap", "jam");
        Together.Work browse = () -> items.forEach(shop::price);
        Together.run(browse, browse, () -> shop.setPrice("salt", 3));
        if (shop.price("salt") != 3) {
            throw new AssertionError("The old price stays in the cache");
        }
    }

    public static void main(String[] args) throws Exception {
        run(false);
    }
}
