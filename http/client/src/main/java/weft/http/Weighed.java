package weft.http;

import java.util.List;

/** An item of {@link Fetcher#map} that may be large. Few such items are held in memory while they wait for their turn. */
public interface Weighed {
    /** Roughly how many bytes of the heap it takes. */
    long weight();

    /** What a string takes, with its object. */
    static long weigh(String text) {
        return 64 + 2L * text.length();
    }

    static long weigh(List<String> texts) {
        long weight = 0;
        for (String text : texts) {
            weight += weigh(text);
        }
        return weight;
    }
}
