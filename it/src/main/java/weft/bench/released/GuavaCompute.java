package weft.bench.released;

import com.google.common.cache.CacheBuilder;
import java.util.Map;

/** Two requests want the same missing entry of a cache. Both must get it. */
public final class GuavaCompute {
    private GuavaCompute() {}

    public static void main(String[] args) throws Exception {
        Map<String, Integer> lengths =
                CacheBuilder.newBuilder().<String, Integer>build().asMap();
        Threads.Job request = () -> {
            if (lengths.computeIfAbsent("word", String::length) != 4) {
                throw new AssertionError("The cache gave a wrong length");
            }
        };
        Threads.together(request, request);
    }
}
