package weft.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.http.Fetcher;
import weft.http.FetcherBuilder;
import weft.http.advice.Explanation;
import weft.lists.ListException;
import weft.lists.Rows;
import weft.lists.UrlList;
import weft.store.files.RunLock;
import weft.store.io.Disk;
import weft.store.job.ByteMeter;
import weft.store.job.FetchRun;
import weft.store.job.OutputPlan;
import weft.store.job.Outputs;
import weft.store.job.RowFetcher;
import weft.store.job.RowPlan;

/**
 * Fetches a list into records, a folder of bodies and a WARC file, as {@code weft fetch} does. However it is cut off, a job
 * that resumes goes on from there.
 *
 * {@snippet :
 * try (FetchJob job = FetchJob.of(UrlList.of(Path.of("urls.csv"))).records(Path.of("records.jsonl")).resume().open()) {
 *     IO.println(job.run().failed() + " failed");
 * }
 * }
 */
public final class FetchJob implements AutoCloseable {
    /** The rows that have a record, an earlier run's included; and those among them with an error, or a status from 400. */
    public record Totals(long rows, long failed) {}

    private final UrlList list;
    private final OutputPlan plan;
    private final RowPlan rowPlan;
    private final Secrets secrets;
    private final ByteMeter bytes = new ByteMeter();
    private final AtomicLong recorded = new AtomicLong();
    private final AtomicLong failed = new AtomicLong();
    private final Deque<Runnable> closers = new ArrayDeque<>();
    private final Rows firstPass;
    private final Rows rows;
    private final Outputs outputs;
    private final Fetcher fetcher;
    private @Nullable FutureTask<OptionalLong> counting;
    private boolean hasRun;
    private List<String> refreshNotes = List.of();

    FetchJob(
            UrlList list,
            OutputPlan plan,
            RowPlan rowPlan,
            FetcherBuilder network,
            Secrets secrets,
            RecordListener listener)
            throws InterruptedException {
        this.list = list;
        this.plan = plan;
        this.rowPlan = rowPlan;
        this.secrets = secrets;
        try {
            network.build()
                    .close(); // The outputs come last, so that no mistake costs the user the files that they replace.
            closers.push(list::close);
            if (plan.resumes()) {
                list.makeRepeatable();
            }
            this.firstPass = pass();
            var _ = firstPass.iterator().hasNext();
            rowPlan.check(firstPass);
            lock(plan.records());
            lock(plan.warc());
            plan.check(list.path().orElse(null)); // Another run may have come and gone before the locks were taken.
            this.outputs = new Outputs(plan, rowPlan, secrets, (status, earlier) -> {
                recorded.incrementAndGet();
                failed.addAndGet(status.failed() ? 1 : 0);
                listener.recorded(status, earlier);
            });
            closers.push(outputs::close);
            outputs.open(firstPass);
            this.rows = plan.resumes() ? pass() : firstPass;
            outputs.addStepsTo(network);
            this.fetcher = network.build();
            closers.push(fetcher::close);
        } catch (Throwable refused) {
            close();
            if (refused instanceof UncheckedIOException e) {
                throw noRoomForTemporaryFile(Objects.requireNonNull(e.getCause()));
            }
            throw refused;
        }
    }

    /** The job closes the list. */
    public static FetchJobBuilder of(UrlList list) {
        return new FetchJobBuilder(list);
    }

    /**
     * Fetches the rows, once. It runs on the caller's hub, or on one of its own, and a kill or an interrupt stops it. A row
     * that fails has a record that says so, and ends nothing.
     *
     * @throws ListException if the list is broken further down. The rows before that point have their records
     * @throws StoreException if an output cannot be written
     */
    public Totals run() throws Exception {
        if (hasRun) {
            throw new IllegalStateException("A job runs once. Open another that resumes");
        }
        hasRun = true;
        RowFetcher.Context context =
                new RowFetcher.Context(rowPlan, plan, outputs, rows, list.path().orElse(null), secrets);
        try {
            Weft.run(() -> new FetchRun(fetcher, new RowFetcher(fetcher, context, bytes), outputs)
                    .fetchAll(rows.untilFailure()));
        } catch (IOException e) {
            throw noRoomForTemporaryFile(e);
        } catch (UncheckedIOException e) {
            throw noRoomForTemporaryFile(Objects.requireNonNull(e.getCause()));
        }
        if (rows.failure().isPresent()) {
            throw rows.failure().get();
        }
        refreshNotes = Disk.work(outputs::finish);
        return totals();
    }

    /** Running totals. Thread-safe. */
    public Totals totals() {
        return new Totals(recorded.get(), failed.get());
    }

    /** How many rows the list has, once that is known. The first call has a file counted, on a thread of its own. */
    public synchronized OptionalLong listSize() {
        if (firstPass.total().isEmpty() && !list.isPipe() && counting == null) {
            counting = new FutureTask<>(() -> {
                try (Rows pass = list.rows()) {
                    pass.untilFailure().forEachRemaining(_ -> {});
                    return pass.total();
                }
            });
            Thread.ofPlatform().daemon().start(counting);
        }
        return counting != null && counting.state() == Future.State.SUCCESS ? counting.resultNow() : firstPass.total();
    }

    /** The decoded bytes that this run has received so far. Thread-safe. */
    public long bytesReceived() {
        return bytes.received();
    }

    /** An estimate of the bytes that are still to come, where the servers announce their lengths. Thread-safe. */
    public OptionalLong bytesLeft() {
        OptionalLong size = listSize();
        return size.isEmpty() ? size : bytes.leftFor(size.getAsLong() - recorded.get());
    }

    /** Those of {@link Rows#notes}, and of a refresh that has found rows to be no longer in the list. */
    public List<Explanation> notes() {
        return Stream.concat(rows.notes().stream(), refreshNotes.stream().map(Explanation::of))
                .toList();
    }

    /** Whether the records go to a file, from which a later job can resume. */
    public boolean canResume() {
        return plan.canResume();
    }

    /** See {@link Fetcher#isWaitingForNetwork}. */
    public boolean isWaitingForNetwork() {
        return fetcher.isWaitingForNetwork();
    }

    /** Puts the records that replace earlier ones in their places, and unlocks the outputs. */
    @Override
    public void close() {
        Runnable newest = closers.poll();
        if (newest != null) {
            try {
                newest.run();
            } finally {
                close();
            }
        }
    }

    private Rows pass() throws InterruptedException {
        Rows pass = list.rows();
        closers.push(pass::close);
        return pass;
    }

    private static StoreException noRoomForTemporaryFile(IOException cause) {
        return StoreException.cannotWrite("a temporary file in " + System.getProperty("java.io.tmpdir"), cause);
    }

    private void lock(@Nullable Path output) {
        RunLock lock = RunLock.on(output);
        if (lock != null) {
            closers.push(lock::close);
        }
    }
}
