package weft.http;

import java.util.Iterator;

/** Results as they come, made only as fast as they are taken. To close them aborts the fetches under way. */
public final class Results<R> implements Iterable<R>, AutoCloseable {
    private final Iterator<R> results;
    private final Runnable stop;

    Results(Iterator<R> results, Runnable stop) {
        this.results = results;
        this.stop = stop;
    }

    /** Every iterator goes on where the last one stopped. */
    @Override
    public Iterator<R> iterator() {
        return results;
    }

    @Override
    public void close() {
        stop.run();
    }
}
