package weft.crawl.run;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import weft.Weft;
import weft.crawl.db.Outcome;
import weft.crawl.db.TaskStore;
import weft.crawl.sql.ValueRefusedException;
import weft.http.FailureBoundary;
import weft.http.FetchException;
import weft.sync.Condition;

/** Commits outcomes in batches. When it falls behind, the visits wait. */
final class OutcomeWriter {
    private static final int BATCH = 512;
    private static final long BATCH_BYTES = 8 << 20;
    /** A batch goes once so long has brought too little to wait on. Each commit writes its index pages afresh. */
    private static final Duration LINGER = Duration.ofMillis(20);

    /** So many outcomes in that time show a crawl that the processor holds back. */
    private static final int BRISK = 16;

    /** An outcome, and the memory that it holds until it is committed. */
    private record Entry(Outcome outcome, PageMemory memory) {}

    private final TaskStore store;
    private final Frontier frontier;
    private final BiConsumer<List<Outcome>, TaskStore.Committed> onCommit;
    private final Condition submitted = new Condition();
    private final Condition room = new Condition();

    /** Those of a commit that was cut off stay here, for {@link #flush}. */
    private final List<Entry> committing = new ArrayList<>();

    private final List<Entry> gathered = new ArrayList<>();
    private long gatheredBytes;
    private int inFlight;

    OutcomeWriter(TaskStore store, Frontier frontier, BiConsumer<List<Outcome>, TaskStore.Committed> onCommit) {
        this.store = store;
        this.frontier = frontier;
        this.onCommit = onCommit;
    }

    void expectOne() {
        inFlight++;
    }

    /** For a visit that has put its task back. */
    void expectOneLess() {
        inFlight--;
        if (!mayGrow()) {
            submitted.signal();
        }
    }

    void submit(Outcome outcome, PageMemory memory) {
        while (isFull()) {
            room.await();
        }
        gathered.add(new Entry(outcome, memory));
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
            int before;
            do {
                before = gathered.size();
                linger();
            } while (mayGrow() && gathered.size() - before >= BRISK);
            flush();
        }
    }

    private void linger() {
        try {
            Weft.timeout(LINGER, () -> {
                while (mayGrow()) {
                    submitted.await();
                }
            });
        } catch (TimeoutException _) {
            // The caller looks at what has come.
        }
    }

    void flush() {
        committing.addAll(gathered);
        gathered.clear();
        gatheredBytes = 0;
        room.signalAll();
        try {
            commit(committing.size());
        } catch (FetchException _) {
            while (!committing.isEmpty()) {
                commitFirstAlone();
            }
        }
    }

    /** An outcome that cannot be stored must not take its batch with it, at this run and at every other. */
    private void commitFirstAlone() {
        try {
            commit(1);
        } catch (FetchException e) {
            Entry entry = committing.getFirst();
            List<Outcome> failure = List.of(Outcome.Failed.of(entry.outcome.task(), e));
            finish(failure, store.commit(failure));
        }
    }

    private void commit(int count) throws FetchException {
        List<Outcome> batch =
                committing.stream().limit(count).map(Entry::outcome).toList();
        finish(batch, FailureBoundary.contain("", () -> {
            try {
                return store.commit(batch);
            } catch (ValueRefusedException e) {
                throw new FetchException(FetchException.Code.INTERNAL, "Cannot be stored in " + e.getMessage(), e);
            }
        }));
    }

    private void finish(List<Outcome> batch, TaskStore.Committed committed) {
        List<Entry> done = committing.subList(0, batch.size());
        done.forEach(entry -> entry.memory.close());
        done.clear();
        onCommit.accept(batch, committed);
        frontier.committed(batch.stream().map(Outcome::task).toList(), committed.changedHosts());
    }

    private boolean isFull() {
        return gathered.size() >= BATCH || gatheredBytes >= BATCH_BYTES;
    }

    private boolean mayGrow() {
        return inFlight > 0 && !isFull();
    }
}
