package weft.crawl;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import weft.Weft;
import weft.http.Fetcher;
import weft.http.FetcherBuilder;

/**
 * One crawler's tasklets. Tasks go round: the {@link Frontier} claims them, a worker has the {@link Visitor} fetch and
 * read each, and the {@link Writer} commits what came of it.
 */
final class Run {
    /** For the last commit, and to leave, after a kill or a failure. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final Plan plan;
    private final Consumer<List<Outcome>> onCommit;
    private final Frontier frontier;
    private final Turns turns;

    Run(Plan plan, Consumer<List<Outcome>> onCommit) {
        this.plan = plan;
        this.onCommit = onCommit;
        this.frontier = new Frontier(plan);
        this.turns = new Turns(plan);
    }

    Status crawl(Weft.Action<?> onStart) throws Exception {
        Database database = Database.open(plan.database(), !plan.seeds().isEmpty() || plan.follow());
        try {
            return Weft.scope(() -> {
                Peers peers = database.join(plan.lease(), frontier::wake, turns::wake);
                Store store = new Store(database, peers.self(), plan);
                onStart.run();
                turns.shareWith(peers);
                work(store, database.isShared());
                return database.read(Reports::status);
            });
        } finally {
            tidy(database.isShared() ? database::close : () -> Weft.offload(database::close));
        }
    }

    private void work(Store store, boolean shared) throws Exception {
        Credentials credentials = new Credentials(plan.seeds(), store.seeds());
        Gate gate = new Gate(turns);
        FetcherBuilder builder =
                Fetcher.builder().headerHosts(credentials::isFirstHost).wireStep(gate);
        plan.network().forEach(setUp -> setUp.accept(builder));
        builder.concurrency(plan.concurrency()).perHost(plan.perHost()).delay(Duration.ZERO);
        Writer writer = new Writer(store, frontier, onCommit);
        try (Fetcher fetcher = builder.build()) {
            Visitor visitor =
                    new Visitor(plan, fetcher, credentials, new Robots(fetcher, credentials, turns), store::rules);
            Weft.scope(() -> {
                Weft.spawnDaemon(writer::run).named("crawl writer");
                for (int i = 0; i < plan.concurrency(); i++) {
                    Weft.spawnDaemon(() -> visitTasks(visitor, writer)).named("crawl worker");
                }
                frontier.feedFrom(store, shared);
            });
        } catch (Throwable failedOrKilled) {
            tidy(() -> {
                writer.flush();
                store.release();
            });
            throw failedOrKilled;
        }
    }

    private void visitTasks(Visitor visitor, Writer writer) {
        while (true) {
            Task task = frontier.take();
            writer.expectOne();
            visitor.visit(task, () -> frontier.fetched(task), writer::submit);
        }
    }

    private static void tidy(Runnable work) {
        try {
            Weft.shield(() -> Weft.timeout(PATIENCE, work::run));
        } catch (CrawlException | TimeoutException _) {
            // The next run, or the end of the lease, takes up whatever is left.
        }
    }
}
