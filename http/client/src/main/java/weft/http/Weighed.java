package weft.http;

/** An item of {@link Fetcher#map} that may be large. Few such items are held in memory while they wait for their turn. */
public interface Weighed {
    /** Roughly how many bytes of the heap it takes. */
    long weight();
}
