package weft.bench.bugs;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Each call on the map is safe, but two threads can read the same count, and both write the next. */
public final class LostUpdate {
    private final Map<String, Integer> views = new ConcurrentHashMap<>();
    private final boolean fixed;

    private LostUpdate(boolean fixed) {
        this.fixed = fixed;
    }

    private void count(String page) {
        if (fixed) {
            views.merge(page, 1, Integer::sum);
        } else {
            views.put(page, views.getOrDefault(page, 0) + 1);
        }
    }

    static void run(boolean fixed) throws Exception {
        LostUpdate site = new LostUpdate(fixed);
        Together.run(() -> site.count("/"), () -> site.count("/about"), () -> site.count("/"));
        if (site.views.getOrDefault("/", 0) != 2) {
            throw new AssertionError("Two views were counted as " + site.views);
        }
    }

    public static void main(String[] args) throws Exception {
        run(false);
    }
}
