package weft.http.memory;

import java.util.LinkedHashMap;
import java.util.Map;

/** A map that forgets the entry that was used longest ago, once it has so many. */
@SuppressWarnings("serial") // It is never serialised.
public final class RecentlyUsed<K, V> extends LinkedHashMap<K, V> {
    private final int most;

    public RecentlyUsed(int most) {
        super(16, 0.75f, true);
        this.most = most;
    }

    @Override
    protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
        return size() > most;
    }
}
