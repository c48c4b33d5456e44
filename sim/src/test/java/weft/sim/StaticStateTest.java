package weft.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static weft.sim.Programs.replayed;
import static weft.sim.Services.answerIn;
import static weft.sim.Services.asLibrary;
import static weft.sim.Services.asMainCode;
import static weft.sim.Services.assertSharedAndNamed;
import static weft.sim.Services.call;
import static weft.sim.Services.runCheck;
import static weft.sim.Services.runOtherTest;
import static weft.sim.Services.withSetUp;

import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weft.Weft;

class StaticStateTest {
    private static final ScheduledExecutorService POOL = Executors.newScheduledThreadPool(2);
    private static final AtomicLong IDS = new AtomicLong();
    private static final long STARTED = System.nanoTime();
    private static final List<String> SEEN = new ArrayList<>();

    /** A service as people write them. */
    private static final String SERVICE = """
            import java.util.*;
            import java.util.concurrent.*;
            import java.util.concurrent.atomic.*;

            public class Service implements Callable<String> {
                public static String greeting = "default";
                static final Map<String, UUID> CACHE = new HashMap<>();
                static final AtomicInteger TICKS = new AtomicInteger();
                static final ScheduledExecutorService TICKER = Executors.newSingleThreadScheduledExecutor(
                        Thread.ofPlatform().daemon().factory());
                static int calls;

                static {
                    TICKER.scheduleAtFixedRate(TICKS::incrementAndGet, 0, 1, TimeUnit.HOURS);
                }

                public String call() throws Exception {
                    TICKER.submit(() -> CACHE.put("key" + CACHE.size(), UUID.randomUUID())).get();
                    return greeting + " " + ++calls + " " + CACHE.size();
                }
            }
            """;

    @Test
    void testsPoolIdsAndClockReadingAreNewAndItsListIsShared() throws Exception {
        assertThat(POOL.submit(() -> "real").get()).isEqualTo("real");
        replayed(1, sim -> {
            sim.log(POOL.schedule(() -> Thread.currentThread().getName() + " " + IDS.incrementAndGet(), 1, HOURS)
                    .get());
            sim.log("after " + (System.nanoTime() - STARTED));
            SEEN.add("a run");
        });
        assertThat(SEEN).hasSize(2);
        assertThat(POOL.submit(() -> "real again").get()).isEqualTo("real again");
        POOL.shutdown();
    }

    @Test
    void mainCodeStartsAfreshInEachRunWithWhatTheTestHasSet(@TempDir Path project) throws Exception {
        try (var loader = withSetUp(SERVICE, "Service.greeting = \"set\";", "new Service().call();", project)) {
            assertThat(answerIn(loader)).isEqualTo("set 1 1");
            assertThat(call(loader.loadClass("Service"))).isEqualTo("set 1 1");
            runOtherTest(loader);
            assertThat(answerIn(loader)).isEqualTo("set 1 1");
        }
    }

    @Test
    void arraysAndEnumConstantsOfMainCodeStartAfreshToo(@TempDir Path project) throws Exception {
        String stateful = """
                import java.util.*;
                import java.util.concurrent.*;
                import java.util.concurrent.atomic.*;
                public class Service implements Callable<String> {
                    static final int[] HITS = new int[1];
                    static final long[][] GRID = new long[2][2];
                    static final AtomicInteger[] STRIPES = {new AtomicInteger()};
                    record Ring(int[] cells) {}
                    static final Ring RING = new Ring(new int[1]);
                    enum Store {
                        ONE { int own; int bump() { return ++own; } };
                        final Map<String, List<Store>> entries = new ConcurrentHashMap<>();
                        final Ring ring = new Ring(new int[1]);
                        final Runnable tick = () -> this.ticks++;
                        long ticks;
                        String last = "";
                        abstract int bump();
                    }
                    public String call() {
                        Store store = Store.ONE;
                        List<Store> stores = store.entries.computeIfAbsent("key", _ -> new ArrayList<>());
                        stores.add(store);
                        store.tick.run();
                        store.last += "x";
                        return List.of(++HITS[0], ++GRID[1][1], STRIPES[0].incrementAndGet(), ++RING.cells[0], store.bump(),
                                ++store.ring.cells[0], store.ticks, store.last.length(), stores.lastIndexOf(Store.ONE) + 1).toString();
                    }
                }
                """;
        try (var loader = withSetUp(stateful, "", "new Service().call();", project)) {
            Class<?> service = loader.loadClass("Service");
            replayed(
                    1,
                    _ -> assertThat(call(service) + call(service))
                            .isEqualTo("[1, 1, 1, 1, 1, 1, 1, 1, 1][2, 2, 2, 2, 2, 2, 2, 2, 2]"));
            assertThat(call(service)).isEqualTo("[1, 1, 1, 1, 1, 1, 1, 1, 1]");
            runOtherTest(loader);
            assertThat(answerIn(loader)).isEqualTo("[1, 1, 1, 1, 1, 1, 1, 1, 1]");
        }
    }

    @Test
    void whatIsOneObjectOutsideIsOneInARun(@TempDir Path project) throws Exception {
        String aliasing = """
                import java.util.*;
                import java.util.concurrent.*;
                import java.util.function.*;
                public class Service implements Callable<String> {
                    static final int[][] GRID = new int[2][2];
                    static final int[] ROW = GRID[0];
                    static class Key { int uses; }
                    static final Key ADMIN = new Key();
                    static final Object ALIAS = ADMIN;
                    enum Page { SETTINGS(ADMIN), CELLS(GRID[1]); final Object needs; Page(Object needs) { this.needs = needs; } }
                    enum Keyed {
                        ONE;
                        final Key key = new Key();
                        final Map<Key, String> names = new LinkedHashMap<>(Map.of(key, "name")) {};
                        final Set<Key> keys = Set.of(key, new Key(), new Key());
                    }
                    enum Shop {
                        ONE(new ArrayList<>()), OTHER(ONE.orders);
                        final Currency currency = Currency.getInstance("USD");
                        final BlockingQueue<String> queue = new LinkedBlockingQueue<>();
                        final List<String> orders;
                        final Consumer<String> order;
                        Shop(List<String> orders) { this.orders = orders; this.order = ((Consumer<String>) queue::add).andThen(orders::add); }
                    }
                    public String call() {
                        Shop shop = Shop.ONE;
                        shop.order.accept("egg");
                        ROW[0]++;
                        return List.of(GRID[0][0], Shop.OTHER.orders, shop.queue, shop.currency.equals(Currency.getInstance("USD")),
                                Keyed.ONE.names.get(Keyed.ONE.key), Keyed.ONE.keys.contains(Keyed.ONE.key), Page.SETTINGS.needs == ADMIN && ALIAS == ADMIN,
                                Page.CELLS.needs == GRID[1]).toString();
                    }
                }
                """;
        try (var loader = asMainCode(aliasing, project)) {
            Class<?> service = loader.loadClass("Service");
            String expected = "[1, [egg], [egg], true, name, true, true, true]";
            replayed(1, _ -> assertThat(call(service)).isEqualTo(expected));
            assertThat(call(service)).isEqualTo(expected);
        }
    }

    @Test
    void enumConstantHasTheRunsClockAndThreads(@TempDir Path project) throws Exception {
        String singleton = """
                import java.time.*;
                import java.util.*;
                import java.util.concurrent.*;
                public class Service implements Callable<String> {
                    static final List<String> NAMES = List.of("name");
                    enum App {
                        ONE;
                        final Instant started = Instant.now();
                        final Date expiry = new Date(0);
                        final List<String> names = NAMES;
                        final ExecutorService pool = Executors.newSingleThreadExecutor();
                    }
                    public String call() throws Exception {
                        App app = App.ONE;
                        app.expiry.setTime(app.expiry.getTime() + 1);
                        return app.pool.submit(() -> List.of(
                                app.started.atZone(ZoneOffset.UTC).getYear(), app.expiry.getTime(), app.names == NAMES)).get().toString();
                    }
                }
                """;
        try (var loader = asMainCode(singleton, project)) {
            Class<?> service = loader.loadClass("Service");
            replayed(1, _ -> assertThat(call(service)).isEqualTo("[2025, 1, true]"));
        }
    }

    @Test
    void loopThatFillsAFieldCountsAndRegistersOnce(@TempDir Path project) throws Exception {
        String counting = """
                import java.util.*;
                public class Service implements java.util.concurrent.Callable<String> {
                    static final List<String> NAMES = new ArrayList<>();
                    static final int[] LETTERS = new int[1];
                    static class Log { static final List<String> LINES = new ArrayList<>(); }
                    static int loaded;
                    static {
                        for (String name : List.of("ab", "c")) {
                            NAMES.add(name);
                            LETTERS[0] += name.length();
                            Log.LINES.add("loaded " + name);
                            loaded++;
                        }
                    }
                    public String call() { return List.of(NAMES, LETTERS[0], Log.LINES, loaded).toString(); }
                }
                """;
        try (var loader = asMainCode(counting, project)) {
            Class<?> service = loader.loadClass("Service");
            String expected = "[[ab, c], 3, [loaded ab, loaded c], 2]";
            replayed(1, _ -> assertThat(call(service)).isEqualTo(expected));
            assertThat(call(service)).isEqualTo(expected);
        }
    }

    @Test
    void whatAStaticBlockStartsOrDrawsIsTheRunsOwn(@TempDir Path project) throws Exception {
        String busy = """
                import java.util.*;
                import java.util.concurrent.*;
                public class Service implements Callable<String> {
                    static class Time { static long now() { return System.currentTimeMillis(); } }
                    static final long STARTED = Time.now();
                    static final Random DICE = new Random(42);
                    static final Queue<String> SAMPLES = new ConcurrentLinkedQueue<>();
                    static final List<String> NAMES = new ArrayList<>();
                    static final Map<String, ExecutorService> POOLS = new HashMap<>();
                    static volatile int ticks;
                    static {
                        Thread.ofVirtual().start(() -> { SAMPLES.add("one"); ticks++; });
                        for (String name : List.of("io")) { NAMES.add(name); POOLS.put(name, Executors.newCachedThreadPool()); }
                    }
                    public String call() throws Exception {
                        while (ticks == 0) { Thread.sleep(1); }
                        return List.of(Math.abs(Time.now() - STARTED) < 60_000, DICE.nextInt(1000), SAMPLES, ticks, NAMES).toString();
                    }
                }
                """;
        try (var loader = asMainCode(busy, project)) {
            Class<?> service = loader.loadClass("Service");
            String expected = "[true, 130, [one], 1, [io]]";
            assertThat(call(service)).isEqualTo(expected);
            replayed(1, sim -> {
                assertThat(call(service)).isEqualTo(expected);
                sim.host("other.test", () -> assertThat(call(service)).endsWith("[io]]"));
                Thread.sleep(10);
            });
        }
    }

    @Test
    void anyCallOfAClassStartsItsScheduler(@TempDir Path project) throws Exception {
        String ticking = """
                import java.util.concurrent.*;
                public class Service implements Callable<String> {
                    static class Jobs {
                        static final ScheduledExecutorService TIMER = Executors.newScheduledThreadPool(1, Thread.ofVirtual().factory());
                        static { TIMER.schedule(() -> { Done.jobs++; }, 1, TimeUnit.HOURS); }
                        static void load() {}
                    }
                    static class Done { static volatile int jobs; }
                    public String call() throws Exception {
                        Jobs.load();
                        TimeUnit.HOURS.sleep(2);
                        return "" + Done.jobs;
                    }
                }
                """;
        try (var loader = asMainCode(ticking, project)) {
            Class<?> service = loader.loadClass("Service");
            replayed(1, _ -> assertThat(call(service)).isEqualTo("1"));
        }
    }

    @Test
    void flagBesideAPoolStartsAgainWithItsHost(@TempDir Path project) throws Exception {
        String guarded = """
                import java.util.concurrent.*;
                import java.util.concurrent.atomic.*;
                public class Service implements Callable<String> {
                    static final ExecutorService POOL = Executors.newCachedThreadPool();
                    static final AtomicBoolean STARTED = new AtomicBoolean();
                    public String call() throws Exception { return STARTED.compareAndSet(false, true) ? POOL.submit(() -> "starts").get() : "runs"; }
                }
                """;
        try (var loader = asMainCode(guarded, project)) {
            Class<?> service = loader.loadClass("Service");
            replayed(1, sim -> {
                sim.host(
                        "api.test",
                        () -> assertThat(call(service) + call(service)).isEqualTo("startsruns"));
                sim.restart("api.test");
                Thread.sleep(1);
            });
        }
    }

    @Test
    void failureNamesWhatEarlierCodeHasLeft(@TempDir Path project) throws Exception {
        String failing =
                SERVICE.replace("return greeting", "Objects.checkIndex(greeting.length(), 4); return greeting");
        try (var loader = withSetUp(failing, "", "Service.greeting = \"set\"; new Service().call();", project)) {
            runOtherTest(loader);
            Throwable failure = catchThrowable(() -> runCheck(loader)).getCause();
            assertThat(SimulationReport.of(failure))
                    .hasMessageContainingAll("without what other code had put in Service.CACHE, ", "Service.greeting.");
        }
    }

    @Test
    void fieldThatAnUpdaterChangesIsSharedAndTheRunSaysSo(@TempDir Path project) throws Exception {
        String updated = """
                import java.util.concurrent.atomic.*;
                public class Service implements java.util.concurrent.Callable<String> {
                    enum Counter {
                        ONE;
                        static final AtomicIntegerFieldUpdater<Counter> COUNT = AtomicIntegerFieldUpdater.newUpdater(Counter.class, "count");
                        volatile int count;
                    }
                    public String call() { return Counter.COUNT.incrementAndGet(Counter.ONE) + " " + Counter.ONE.count; }
                }
                """;
        assertSharedAndNamed(updated, project, "1 1", "Service$Counter that all runs share, because a VarHandle");
    }

    @Test
    void fieldThatCannotBeMadeTwiceIsSharedAndTheRunSaysSo(@TempDir Path project) throws Exception {
        String registered = """
                import java.util.concurrent.atomic.*;
                public class Service implements java.util.concurrent.Callable<String> {
                    static final AtomicInteger CALLS = register();
                    static AtomicInteger register() {
                        if (System.setProperty("metric " + Service.class.getClassLoader(), "taken") != null) {
                            throw new IllegalArgumentException("The name is taken");
                        }
                        return new AtomicInteger();
                    }
                    public String call() { return "" + CALLS.incrementAndGet(); }
                }
                """;
        assertSharedAndNamed(registered, project, "1", "its initialiser cannot run twice");
    }

    @Test
    void eachHostOfALibraryHasItsOwnThreadsAndARestartRenewsThem(@TempDir Path project) throws Exception {
        try (var loader = asLibrary(SERVICE, project)) {
            Class<?> service = loader.loadClass("Service");
            assertThat(call(service)).isEqualTo("default 1 1");
            replayed(1, sim -> {
                List<String> answers = new ArrayList<>();
                sim.host("a.test", () -> answers.add(call(service)));
                sim.host("b.test", () -> answers.add(call(service)));
                Thread.sleep(1);
                sim.restart("a.test");
                Thread.sleep(1);
                assertThat(answers).hasSize(3).containsOnly("default 1 1");
            });
            assertThat(call(service)).isEqualTo("default 2 2");
        }
    }

    @Test
    void countOfProcessorsIsFourForAPoolAndStaysRealForASharedArray(@TempDir Path project) throws Exception {
        String striped = """
                public class Service implements java.util.concurrent.Callable<String> {
                    static final int WORKERS = java.util.Optional.<Integer>empty().orElseGet(() -> Runtime.getRuntime().availableProcessors());
                    static final int STRIPES = Runtime.getRuntime().availableProcessors();
                    static class Shared { static final int[] CELLS = cells(); }
                    static int[] cells() { return new int[STRIPES]; }
                    public String call() { return WORKERS + " " + (Shared.CELLS.length == STRIPES); }
                }
                """;
        try (var loader = asLibrary(striped, project)) {
            Class<?> service = loader.loadClass("Service");
            replayed(1, _ -> assertThat(call(service)).isEqualTo("4 true"));
        }
    }

    @Test
    void librarysPoolIsRenewedAlsoWhereAHelperHandsItOut(@TempDir Path project) throws Exception {
        String indirect = """
                import java.util.concurrent.*;
                public class Service implements Callable<String> {
                    static class Timers { static final ExecutorService POOL = Executors.newSingleThreadExecutor(); }
                    static final AutoCloseable TIMER = choose();
                    static AutoCloseable choose() { return Timers.POOL; }
                    public String call() throws Exception { return ((ExecutorService) TIMER).submit(() -> "ran").get(); }
                }
                """;
        try (var loader = asLibrary(indirect, project)) {
            Class<?> service = loader.loadClass("Service");
            replayed(1, _ -> assertThat(call(service)).isEqualTo("ran"));
        }
    }

    @Test
    void urlConnectionsAreKeptAliveForEachHostApart() throws Exception {
        replayed(1, sim -> {
            List<String> clients = new ArrayList<>();
            Weft.Action<?> fetch = () -> {
                try (var page = URI.create("http://api.test/").toURL().openStream()) {
                    clients.add(new String(page.readAllBytes(), UTF_8));
                }
            };
            sim.httpHost("api.test", exchange -> exchange.reply(200, exchange.client()));
            fetch.run();
            sim.host("other.test", fetch);
            Thread.sleep(1000);
            assertThat(clients).containsExactly("main", "other.test");
        });
    }

    @Test
    void interruptedThreadWaitsForAnothersRenewalOfAField(@TempDir Path project) throws Exception {
        String slow = """
                public class Service implements java.util.concurrent.Callable<String> {
                    static final StringBuilder TEXT = load();
                    static StringBuilder load() {
                        java.util.concurrent.locks.LockSupport.parkNanos(5_000_000);
                        return new StringBuilder("loaded");
                    }
                    public String call() { return TEXT + " " + Thread.interrupted(); }
                }
                """;
        try (var loader = asMainCode(slow, project)) {
            Class<?> service = Class.forName("Service", true, loader);
            replayed(1, sim -> {
                sim.host("first.test", () -> call(service));
                Thread.currentThread().interrupt();
                assertThat(call(service)).isEqualTo("loaded true");
            });
        }
    }
}
