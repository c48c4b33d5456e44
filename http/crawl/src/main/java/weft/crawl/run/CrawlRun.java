package weft.crawl.run;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import weft.Weft;
import weft.crawl.CrawlException;
import weft.crawl.Status;
import weft.crawl.db.Database;
import weft.crawl.db.Outcome;
import weft.crawl.db.Peers;
import weft.crawl.db.Reports;
import weft.crawl.db.Schema;
import weft.crawl.db.Setup;
import weft.crawl.db.Task;
import weft.crawl.db.TaskStore;
import weft.crawl.rules.Credentials;
import weft.crawl.rules.Plan;
import weft.crawl.rules.Settings;
import weft.http.Fetcher;
import weft.http.FetcherBuilder;
import weft.http.memory.MemoryBudget;

/**
 * One crawler's tasklets. Tasks go round: the {@link Frontier} claims them, a worker has a {@link Visitor} fetch and
 * read each, and the {@link OutcomeWriter} commits what came of it.
 */
public final class CrawlRun {
    /** For the last commit, and to leave, after a kill or a failure. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private static final int MOST_SITES_ANNOUNCED = 20;

    private final Plan plan;
    private final Database database;
    private final Credentials credentials;
    private final Consumer<List<Outcome>> onCommit;
    private final Settings settings;
    private final Deferrals deferrals;
    private final Frontier frontier;
    private final Turns turns;
    private final TaskStore store;
    private final Copies copies;
    private final SignOnWarnings warnings;
    private int sitesAdded;

    /** Joins the crawl, which spawns daemons. */
    private CrawlRun(Plan plan, Database database, Credentials credentials, Consumer<List<Outcome>> onCommit) {
        database.admitCrawler();
        Setup.Begun begun = database.migrateAndWrite(sql -> new Setup(sql, database).begin(plan, credentials));
        begun.changes().forEach(plan.onNotice());
        this.plan = plan;
        this.database = database;
        this.credentials = credentials;
        this.onCommit = onCommit;
        this.settings = begun.settings();
        this.deferrals = new Deferrals(plan.follow());
        this.frontier = new Frontier(settings);
        this.turns = new Turns(settings, deferrals);
        this.copies = new Copies(database, plan.keeper());
        this.warnings = new SignOnWarnings(credentials, plan.onNotice());
        Peers peers = database.join(plan.lease(), frontier::wake, turns::wake);
        turns.shareWith(peers);
        this.store = new TaskStore(database, peers.self(), begun.rules());
    }

    public static Status crawl(Plan plan, Weft.Action<?> onStart, Consumer<List<Outcome>> onCommit) throws Exception {
        Credentials credentials = new Credentials(plan);
        boolean create = !plan.seeds().isEmpty() || plan.follow();
        Database database =
                Database.open(plan.database(), create ? Database.Purpose.RESUME_OR_CREATE : Database.Purpose.RESUME);
        try {
            return Weft.scope(() -> {
                CrawlRun run = new CrawlRun(plan, database, credentials, onCommit);
                onStart.run();
                run.copies.catchUp(plan.onNotice());
                run.work();
                run.warnings.finish();
                return database.read(sql -> Reports.status(sql, Schema.VERSION));
            });
        } finally {
            tidy(database.isShared() ? database::close : () -> Weft.offload(database::close));
        }
    }

    private void work() throws Exception {
        OutcomeWriter writer = new OutcomeWriter(store, frontier, this::committed);
        try (Fetcher fetcher = newFetcher();
                MemoryBudget.Account memory = MemoryBudget.heap().newAccount()) {
            RobotsCache robots = new RobotsCache(fetcher, credentials, memory, settings);
            Visit.Context context = new Visit.Context(fetcher, credentials, robots, turns, deferrals, database);
            Weft.scope(() -> {
                Weft.spawnDaemon(writer::run).named("crawl writer");
                for (int i = 0; i < settings.concurrency(); i++) {
                    Weft.spawnDaemon(() -> {
                                while (true) {
                                    visit(frontier.take(), context, new PageMemory(memory), writer);
                                }
                            })
                            .named("crawl worker");
                }
                if (plan.follow()) {
                    Weft.spawnDaemon(() -> deferrals.takeUpInTime(store, frontier))
                            .named("deferred tasks");
                }
                frontier.feedFrom(store, database.isShared(), plan.follow());
            });
        } catch (Throwable failedOrKilled) {
            tidy(() -> {
                writer.flush();
                store.release();
            });
            throw failedOrKilled;
        }
    }

    private Fetcher newFetcher() {
        FetcherBuilder builder = Fetcher.builder().wireStep(new PolitenessStep(turns));
        plan.network().forEach(setUp -> setUp.accept(builder));
        credentials.applyTo(builder);
        return builder.concurrency(settings.concurrency())
                .perHost(settings.perHost())
                .delay(Duration.ZERO)
                .build();
    }

    private void visit(Task task, Visit.Context context, PageMemory memory, OutcomeWriter writer) {
        writer.expectOne();
        Visitor visitor = new Visitor(new Visit(task, store.rules(), context), memory, copies, settings.maxPageSize());
        try {
            writer.submit(visitor.run(() -> frontier.fetched(task)), memory);
        } catch (Throwable failedOrKilled) {
            memory.close();
            throw failedOrKilled;
        }
    }

    private void committed(List<Outcome> outcomes, TaskStore.Committed committed) {
        onCommit.accept(outcomes);
        outcomes.forEach(warnings::add);
        committed.seedsOnNewSites().forEach(this::announceNewSite);
    }

    private void announceNewSite(Outcome.Read seed) {
        sitesAdded++;
        if (sitesAdded <= MOST_SITES_ANNOUNCED) {
            plan.onNotice()
                    .accept("the seed on " + seed.task().url().authority() + " redirects to "
                            + seed.reached().authority() + ", so that site is crawled too");
        } else if (sitesAdded == MOST_SITES_ANNOUNCED + 1) {
            plan.onNotice().accept("more seeds redirect to other sites. The database's table 'site' has them all");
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
