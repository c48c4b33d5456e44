package weft.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static weft.sim.Services.answerIn;
import static weft.sim.Services.runCheck;
import static weft.sim.Services.withTest;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.platform.commons.support.ReflectionSupport;

/** What a test's own code does before a run is carried over whole, or else named. */
class SetUpCodeTest {
    private static final String SERVICE = """
            import java.util.*;
            import java.util.concurrent.*;
            import java.util.concurrent.atomic.*;
            import org.eclipse.jetty.util.*;
            public class Service {
                interface Ledger { void deposit(int amount); int balance(); }
                static class Account implements Ledger {
                    int balance;
                    public void deposit(int amount) { balance += amount; }
                    public int balance() { return balance; }
                }
                static class Ids { static final AtomicLong LAST = new AtomicLong(); }
                static class Orders { static final Set<Long> ALL = new TreeSet<>(); }
                static class Config {
                    final long loaded = System.currentTimeMillis();
                    final Map<String, String> values = new HashMap<>(Map.of("url", "production"));
                }
                static class Client { final ExecutorService pool = Executors.newCachedThreadPool(); }
                static boolean order() { return Orders.ALL.add(Ids.LAST.incrementAndGet()); }
                %s
            }
            """;
    private static final String CHECK = """
            import java.util.*;
            import java.util.concurrent.*;
            import weft.sim.*;
            public class Check extends Service {
                public SimulationResult main() throws Exception {
                    %s
                    SimulationResult result = Simulation.run(1, sim -> sim.log("<" + (%s) + ">"));
                    %s
                    return result;
                }
            }
            """;

    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            static final Ledger L = new Account(); | L.deposit(100); | L.balance() | 100
            static final AtomicInteger RETRIES = new AtomicInteger(3); | RETRIES.set(0); | RETRIES.getAndIncrement() | 0
            static final LongAdder HITS = new LongAdder(); | List.of(1, 2).forEach(HITS::add); | HITS | 3
            static final Semaphore SEATS = new Semaphore(2); | SEATS.acquire(); | SEATS.tryAcquire(2) | false
            static final Map<String, AtomicLong> M = Map.of("a", new AtomicLong()); | M.get("a").set(7); | M | {a=7}
            static volatile int failures; static void fail() { failures++; } | fail(); fail(); | ++failures | 3
            static Account lazy; static Account get() { return lazy == null ? lazy = new Account() : lazy; } | get().deposit(5); | get().balance | 5
            static List<String> lazy; static Object get() { return lazy == null ? lazy = new Vector<>() : lazy; } | lazy = List.of("a"); | get() | [a]
            private static long seed = System.nanoTime(); static long seed() { return seed; } | var f = Service.class.getDeclaredField("seed"); f.setAccessible(true); f.set(null, 7); | seed() | 7
            static final wiremock.com.google.common.collect.ImmutableList<Account> L = wiremock.com.google.common.collect.ImmutableList.of(new Account()); | L.get(0).deposit(2); | L.get(0).balance++ | 2
            static final AtomicLong N = new AtomicLong(); | CompletableFuture.runAsync(() -> N.addAndGet(4)).get(); | N | 4
            static final AtomicLong N = new AtomicLong(); | class Fixture { static { N.set(4); } } new Fixture(); | N | 4
            static boolean done; static int n; static int load() { if (!done && "a".startsWith("a")) { done = true; n++; } return n; } | load(); | load() | 1
            static final Config C = new Config(); static Config now = C; | now = new Config(); now.values.clear(); | now.values | {}
            static final AtomicLong N = new AtomicLong(); public static void warm() { N.set(4); } | Service.class.getMethod("warm").invoke(null); | N | 4
            static String dir = "a"; | dir = "b" + System.nanoTime() / Long.MAX_VALUE; | dir | b0
            static class Tags extends AbstractSet<String> { final List<String> all = new ArrayList<>(); public boolean add(String tag) { return all.add(tag); } public int size() { return all.size(); } public Iterator<String> iterator() { return all.iterator(); } } static final Set<String> T = new Tags(); | T.add("a"); | T | [a]
            static java.lang.ref.SoftReference<int[]> cache; | cache = new java.lang.ref.SoftReference<>(new int[1]); | cache.get() | null
            static final AtomicLong UNTIL = new AtomicLong(); static void extend() { UNTIL.set(System.currentTimeMillis() + 1); } | extend(); | UNTIL.get() > 0 | true
            static int n; static class Tx implements AutoCloseable { public void close() { n = 1; } } | try (AutoCloseable tx = new Tx()) {} | n | 1
            static class Session { String user; long since = 0; Session(String user, long now) { this.user = user; } } static Session current; static void login(String user) { current = new Session(user, System.nanoTime()); } | login("ann"); | current.user | ann
            static final AtomicLong N = new AtomicLong(2); | N.set(N.get() * 2); | N | 4
            static class Url { static String value; } static class App { static final App ONE = new App(); int uses; App() { Url.value = "prod"; } } | App.ONE.uses++; Url.value = "test"; | App.ONE.uses + Url.value | 1test
            static class Numbers { static int last; } static class Key { final int id = ++Numbers.last; int uses; } static class Keys { static final Key A = new Key(); static final Key B = new Key(); } | `` | Keys.A.id + "" + Keys.B.id + new Key().id | 123
            static class Timed { final long born = System.nanoTime(); final int[] cells = new int[1]; } static final Timed T = new Timed(); | T.cells[0] = 7; | T.cells[0] | 7
            static java.time.Instant opened; static void open() { opened = java.time.Instant.now(); } | open(); | opened != null | true
            static final java.util.function.IntSupplier NEXT = new AtomicInteger()::incrementAndGet; | NEXT.getAsInt(); | NEXT.getAsInt() | 2
            static final Deque<String> RING = new ArrayDeque<>(List.of("a", "b")); | RING.add(RING.remove()); | RING | [b, a]
            `` | order(); | order() + "" + Orders.ALL | true[1, 2]
            static int threads = Runtime.getRuntime().availableProcessors(); | threads = 77; | threads | 77
            static String node = UUID.randomUUID().toString(); | node = "fixed"; | node | fixed
            static final Config C = new Config(); | C.values.put("url", "test"); | C.values + "" + C.loaded / 1e12f | {url=test}1.7356896
            static final AtomicLong SEEN = new AtomicLong(); static void see() { SEEN.set(System.nanoTime()); } | see(); | SEEN | 0
            static final Queue<String> Q = new BlockingArrayQueue<>(); | Q.add("a"); | Q.poll() | a
            static final List<Client> ALL = new ArrayList<>(); | ALL.add(new Client()); | ALL.size() | 1
            """)
    void eachRunHasWhatTheSetUpHasDone(
            String fields, String setUp, String question, String answer, @TempDir Path project) throws Exception {
        // The second run finds nothing of the first.
        String again = "result = Simulation.run(1, sim -> sim.log(\"<\" + (" + question + ") + \">\"));";
        SimulationResult result = run(fields, CHECK.formatted(setUp, question, again), project);
        assertThat(result.escapes()).isEmpty();
        assertThat(result.trace()).singleElement().asString().endsWith("<" + answer + ">");
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            static final Fields F = new Fields(); | F.add("a", "b"); | F.getValue("a") | b | Fields in Service.F
            static final ScheduledExecutorService S = Executors.newScheduledThreadPool(0); static boolean on; static boolean start() { if (on) { return false; } S.schedule(() -> {}, 0, TimeUnit.DAYS); return on = true; } | start(); | start() | true | Executor in Service.S
            static Fields f = new Fields(); | f = new org.eclipse.jetty.util.Fields(true); | f.getSize() | 0 | Fields in Service.f
            static final ThreadPoolExecutor P = new ScheduledThreadPoolExecutor(1); | P.setCorePoolSize(9); | P.getCorePoolSize() | 1 | Executor in Service.P
            """)
    void setUpThatCannotBeCopiedIsAnEscape(
            String fields, String setUp, String question, String answer, String escape, @TempDir Path project)
            throws Exception {
        SimulationResult result = run(fields, CHECK.formatted(setUp, question, ""), project);
        assertThat(result.escapes()).singleElement().asString().contains(escape);
        assertThat(result.trace()).singleElement().asString().endsWith("<" + answer + ">");
    }

    @ParameterizedTest(name = "{1} {2}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            `` | `` | Ids.LAST.incrementAndGet(); | Ids.LAST.incrementAndGet() | 1
            static final Fields F = new Fields(); | `` | F.add("a", "b"); | F.getSize() | 0
            static final Fields F = new Fields(); | F.clear(); F.getSize(); | `` | F.getSize() | 0
            static final Fields F = new Fields(); | Runnable later = () -> F.add("a", "b"); | `` | F.getSize() | 0
            static final Fields F = new Fields(); | F.getSize(); new org.eclipse.jetty.util.Fields().add("a", "b"); | `` | F.getSize() | 0
            static final ExecutorService P = Executors.newCachedThreadPool(); | P.execute(() -> {}); | `` | P.isShutdown() | false
            """)
    void whatIsNoSetUpChangesNothing(
            String fields, String before, String after, String question, String answer, @TempDir Path project)
            throws Exception {
        try (var loader = withTest(SERVICE.formatted(fields), CHECK.formatted(before, question, after), project)) {
            SimulationResult first = runCheck(loader);
            assertThat(first.escapes()).isEmpty();
            assertThat(first.trace()).singleElement().asString().endsWith("<" + answer + ">");
            assertThat(runCheck(loader)).isEqualTo(first);
        }
    }

    @Test
    void loopAroundTheRunIsSetUpToItsEnd(@TempDir Path project) throws Exception {
        String check = CHECK.formatted("for (int i = 0; ; i++) {", "url", "if (i == 0) { url = \"b\"; continue; }")
                .replace("return result;", "return result; }");
        assertThat(answerIn(run("static String url = \"a\";", check, project))).isEqualTo("b");
    }

    @Test
    void argumentsOnLaterLinesAreSetUp(@TempDir Path project) throws Exception {
        String check = CHECK.formatted("", "Orders.ALL", "").replace("run(1,", "run(\norder() ? 1 : 2,\n");
        SimulationResult result = run("", check, project);
        assertThat(result.escapes()).isEmpty();
        assertThat(answerIn(result)).isEqualTo("[1]");
    }

    @Test
    void classThatInheritsTheTestHasItsSetUp(@TempDir Path project) throws Exception {
        String check = CHECK.formatted("", "Orders.ALL", "")
                        .replace("class Check extends", "class Contract extends")
                        .replace("public class", "class")
                + "public class Check extends Contract { @org.junit.jupiter.api.BeforeEach void fill() { order(); } }";
        try (var loader = withTest(SERVICE.formatted(""), check, project)) {
            Object test = loader.loadClass("Check").getConstructor().newInstance();
            ReflectionSupport.invokeMethod(test.getClass().getDeclaredMethod("fill"), test);
            Object result = ReflectionSupport.invokeMethod(
                    test.getClass().getSuperclass().getMethod("main"), test);
            assertThat(((SimulationResult) result).escapes()).isEmpty();
            assertThat(answerIn((SimulationResult) result)).isEqualTo("[1]");
        }
    }

    private static SimulationResult run(String fields, String check, Path project) throws Exception {
        try (var loader = withTest(SERVICE.formatted(fields), check, project)) {
            return runCheck(loader);
        }
    }
}
