package weft.crawl.run;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import weft.Weft;
import weft.crawl.CrawlException;
import weft.crawl.Status;
import weft.crawl.db.Database;
import weft.crawl.db.Outcome;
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
import weft.http.internal.InternalSettings;
import weft.http.memory.MemoryBudget;
import weft.http.schedule.HostScheduler;
import weft.http.schedule.Lane;
import weft.http.schedule.Limits;
import weft.http.schedule.SharedPermits;

/**
 * One crawler's tasklets. Tasks go round: the {@link Frontier} claims them, a {@link Visitor} fetches and reads
 * each when its host is due, and the {@link OutcomeWriter} commits what came of it.
 */
public final class CrawlRun {
    /** For the last commit, and to leave, after a kill or a failure. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private static final int MOST_SITES_ANNOUNCED = 20;

    private final Plan plan;
    private final ObjLongConsumer<List<Outcome>> onCommit;
    private final Settings settings;
    private final HostScheduler scheduler;
    private final Frontier frontier;
    private final DeferredTasks deferred = new DeferredTasks();
    private final MemoryBudget.Account memory = MemoryBudget.heap().newAccount();
    private final Visit.Context context;
    private final OutcomeWriter writer;
    private final TaskStore store;
    private final Copies copies;
    private final QueueGauge queue;
    private final Variants variants = new Variants();
    private final SignOnWarnings warnings;
    private int sitesAdded;

    /** Joins the crawl, which spawns daemons. */
    private CrawlRun(Plan plan, Database database, Credentials credentials, ObjLongConsumer<List<Outcome>> onCommit) {
        database.admitCrawler();
        Setup.Begun begun = database.migrateAndWrite(sql -> new Setup(sql, database).begin(plan, credentials));
        begun.changes().forEach(plan.onNotice());
        this.plan = plan;
        this.onCommit = onCommit;
        this.settings = begun.settings();
        int concurrency = Math.min(settings.concurrency(), plan.concurrencyCap());
        this.scheduler = new HostScheduler(new Limits(concurrency, settings.perHost(), settings.delay()));
        this.frontier = new Frontier(scheduler, this::visit, database.isShared());
        this.copies = new Copies(database, plan.keeper());
        this.warnings = new SignOnWarnings(credentials, plan.onNotice());
        SharedPermits permits = new SharedPermits(scheduler);
        Database.Peers peers = database.join(plan.lease(), frontier::wake, permits::recheck);
        Optional.ofNullable(peers.permits()).ifPresent(permits::takeFrom);
        this.store = new TaskStore(database, peers.self(), begun.rules());
        this.queue = new QueueGauge(store);
        this.writer = new OutcomeWriter(store, frontier, this::committed);
        Fetcher fetcher = newFetcher(plan, settings, credentials, scheduler);
        RobotsCache robots = new RobotsCache(fetcher, credentials, memory, frontier::hostsInHand);
        this.context = new Visit.Context(fetcher, credentials, robots, scheduler, database);
    }

    /** Gives {@code onCommit} each batch, and about how many tasks are left. */
    public static Status crawl(Plan plan, Weft.Action<?> onStart, ObjLongConsumer<List<Outcome>> onCommit)
            throws Exception {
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
        try (Fetcher _ = context.fetcher();
                memory) {
            Weft.scope(() -> {
                Weft.spawnDaemon(writer::run).named("crawl writer");
                if (plan.follow()) {
                    Weft.spawnDaemon(() -> deferred.takeUpInTime(store, frontier))
                            .named("deferred tasks");
                }
                frontier.feedFrom(store, plan.follow());
            });
        } catch (Throwable failedOrKilled) {
            tidy(() -> {
                writer.flush();
                store.release();
            });
            throw failedOrKilled;
        }
    }

    private static Fetcher newFetcher(Plan plan, Settings settings, Credentials credentials, HostScheduler scheduler) {
        FetcherBuilder builder = Fetcher.builder().wireStep(new EscortStep());
        plan.network().forEach(setUp -> setUp.accept(builder));
        credentials.applyTo(builder);
        // Without cookies, many sites put a new session id in every link. With secrets, a site's cookie could displace
        // or spread them.
        if (!credentials.hasSecrets() && !settings.has(Settings.NO_COOKIES)) {
            builder.cookieJar();
        }
        InternalSettings.of(builder).scheduler = scheduler;
        return builder.build();
    }

    private Lane.Job visit(Task task, boolean mayPutBack) {
        PageMemory pageMemory = new PageMemory(memory);
        Visitor visitor = new Visitor(
                new Visit(task, store.rules(), context), pageMemory, copies, variants, settings.maxPageSize());
        writer.expectOne();
        return () -> {
            Optional<Supplier<Outcome>> rest = pageMemory.closedOnFailure(() -> visitor.fetch(mayPutBack));
            if (rest.isEmpty()) {
                frontier.putBack(task);
                return writer::expectOneLess;
            }
            return () -> pageMemory.closedOnFailure(() -> {
                writer.submit(rest.get().get(), pageMemory);
                return task;
            });
        };
    }

    private void committed(List<Outcome> outcomes, TaskStore.Committed committed) {
        onCommit.accept(outcomes, queue.after(outcomes.size()));
        outcomes.forEach(warnings::add);
        outcomes.forEach(deferred::note);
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
