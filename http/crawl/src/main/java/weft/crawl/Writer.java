package weft.crawl;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import weft.Weft;
import weft.sync.Condition;

/** Commits outcomes in batches. When it falls behind, the workers wait. */
final class Writer {
    private static final int BATCH = 256;
    private static final long BATCH_BYTES = 8 << 20;
    private static final Duration LINGER = Duration.ofMillis(20);

    private final Store store;
    private final Frontier frontier;
    private final Consumer<List<Outcome>> onCommit;
    private final Condition submitted = new Condition();
    private final Condition room = new Condition();

    /** Those of a commit that was cut off stay here, for {@link #flush}. */
    private final List<Outcome> committing = new ArrayList<>();

    private final List<Outcome> gathered = new ArrayList<>();
    private long gatheredBytes;
    private int inFlight;

    Writer(Store store, Frontier frontier, Consumer<List<Outcome>> onCommit) {
        this.store = store;
        this.frontier = frontier;
        this.onCommit = onCommit;
    }

    void expectOne() {
        inFlight++;
    }

    void submit(Outcome outcome) {
        while (isFull()) {
            room.await();
        }
        gathered.add(outcome);
        gatheredBytes += outcome.weight();
        inFlight--;
        if (gathered.size() == 1 || !mayGrow()) {
            submitted.signal();
        }
    }

    /** Runs until it is killed. */
    void run() {
        while (true) {
            while (gathered.isEmpty()) {
                submitted.await();
            }
            try {
                Weft.timeout(LINGER, () -> {
                    while (mayGrow()) {
                        submitted.await();
                    }
                });
            } catch (TimeoutException _) {
                // The batch goes as it is.
            }
            flush();
        }
    }

    void flush() {
        committing.addAll(gathered);
        gathered.clear();
        gatheredBytes = 0;
        room.signalAll();
        List<Outcome> batch = List.copyOf(committing);
        Set<String> changedHosts = store.commit(batch);
        committing.clear();
        onCommit.accept(batch);
        frontier.committed(batch.size(), changedHosts);
    }

    private boolean isFull() {
        return gathered.size() >= BATCH || gatheredBytes >= BATCH_BYTES;
    }

    private boolean mayGrow() {
        return inFlight > 0 && !isFull();
    }
}
