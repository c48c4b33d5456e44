package weft.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static weft.sim.Programs.replayed;
import static weft.sim.Services.answerIn;
import static weft.sim.Services.asMainCode;
import static weft.sim.Services.call;
import static weft.sim.Services.withSetUp;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weft.sim.plans.SetUpCode;

/** A run sees what was put in main code's static fields outside, and changes none of it. */
class StaticSetUpTest {
    static final String TEMPLATE = """
            import java.util.*;
            import java.util.concurrent.*;
            import java.util.concurrent.atomic.*;
            import java.util.function.*;
            public class Service implements Callable<String>, Runnable {
                static class Account { String owner; int balance = 100; }
                static class Config {
                    String url = "production";
                    boolean retries;
                    List<String> peers = List.of();
                    Supplier<String> gateway = () -> "real";
                    final Account account = new Account();
                    void enableRetries() { retries = true; }
                    void reset() { url = "production"; }
                }
                record Address(String host, List<Integer> ports) {}
                static class Metrics {
                    static final Map<String, AtomicLong> ALL = new TreeMap<>();
                    static AtomicLong counter(String name) { return ALL.computeIfAbsent(name, _ -> new AtomicLong()); }
                }
                static class Plugins {
                    static final Map<String, Object> ALL = new TreeMap<>();
                    static void add(String name, Object plugin) {
                        if (ALL.put(name, plugin) != null) { throw new IllegalStateException("Twice: " + name); }
                    }
                }
                static class Json { static final Json ONE = new Json(); int uses; Json() { Plugins.add("json", this); } }
                enum Format { XML; int uses; Format() { Plugins.add("xml", this); } }
                static final Config CONFIG = new Config();
                %s
                public void run() { %s }
                public String call() { return String.valueOf(%s); }
            }
            """;

    @TempDir
    Path project;

    /** Fields, a change of them, a question, and its answer after the change. */
    static final String CHANGES = """
            `` | CONFIG.url = "test"; CONFIG.enableRetries(); | CONFIG.url + CONFIG.retries | testtrue
            `` | CONFIG.peers = List.of("a"); CONFIG.gateway = () -> "fake"; | CONFIG.peers + CONFIG.gateway.get() | [a]fake
            `` | CONFIG.account.owner = "test"; | CONFIG.account.owner + --CONFIG.account.balance | test99
            static final AtomicLong IDS = new AtomicLong(); static final Set<Long> S = new TreeSet<>(); | S.add(IDS.incrementAndGet()); | S.add(IDS.incrementAndGet()) + "" + S | true[1, 2]
            static class Pile { int size; final Object[] all = new Object[4]; int put() { all[size] = ""; return ++size; } } static final Pile P = new Pile(); | P.put(); | P.put() | 2
            static final Properties P = new Properties(); static { P.put("a", "1"); } | P.put("a", "2"); | P.put("a", "3") | 2
            static final List<String> L = new ArrayList<>(List.of("a", "b")); | L.clear(); L.add("c"); | L.add("d") + "" + L | true[c, d]
            static final Set<Address> S = new HashSet<>(Set.of(new Address("a", null))); | S.clear(); S.add(new Address("b", null)); | S.contains(new Address("b", null)) | true
            static final List<Config> L = new ArrayList<>(List.of(new Config(), CONFIG)); | L.removeFirst(); | L.getFirst() == CONFIG | true
            static List<String> all, view; | all = new ArrayList<>(); view = Collections.unmodifiableList(all); | all.add("a") + "" + view | true[a]
            static class Client { String url = "test"; ExecutorService pool = Executors.newCachedThreadPool(); } static Client client; | client = new Client(); | client.url | test
            static String url = "a"; static long took; static void load(String to) { long t = System.nanoTime(); url = to; took = t; } | load("b"); | url | b
            static final AtomicBoolean ON = new AtomicBoolean(); | ON.set(true); | ON.get() | true
            static Address at = new Address("a", List.of()); | at = new Address("b", List.of(1)); | at | Address[host=b, ports=[1]]
            static Config current = new Config(); | current = CONFIG; | current == CONFIG | true
            static final Map<String, Account> BANK = new HashMap<>(); | BANK.put("a", new Account()); | --BANK.get("a").balance | 99
            static int retries = 3; static java.time.Duration wait = java.time.Duration.ofSeconds(1); | retries = 0; wait = null; | retries + "" + wait | 0null
            static String url = System.getProperty("no.such", "a"); | url = "b"; | url | b
            static int size; static final List<String> L = load(); static List<String> load() { size = 3; return new ArrayList<>(); } | L.add("a"); | size + "" + L | 3[a]
            static String env(String or) { return System.getenv("NO_SUCH") == null ? or : ""; } static String url = env("a"); static int n = Integer.getInteger("no.such", 3); | url = "b"; n = 4; | url + n | b4
            static class Sales { static final AtomicLong SOLD = Metrics.counter("sold"); } | Sales.SOLD.addAndGet(5); | Sales.SOLD.incrementAndGet() + "" + Metrics.ALL | 6{sold=6}
            static int next; | next++; | ++next | 2
            static final int[] HITS = new int[2]; | HITS[1]++; | ++HITS[1] | 2
            enum Store { ONE; final List<String> all = new ArrayList<>(); } | Store.ONE.all.add("a"); | Store.ONE.all | [a]
            static Account given; | given = new Account(); | --given.balance | 99
            private static Account lazy; static Account get() { return lazy == null ? lazy = new Account() : lazy; } | get().owner = "test"; | get().owner + --get().balance | test99
            static final List<IntSupplier> L = new ArrayList<>(); | var a = new Account(); L.add(() -> --a.balance); | L.getFirst().getAsInt() | 99
            static final AtomicLong SOLD = Metrics.counter("sold"); | `` | SOLD.incrementAndGet() + "" + Metrics.ALL | 1{sold=1}
            static final AtomicLong SOLD = Metrics.counter("sold"); | `` | Metrics.counter("sold").incrementAndGet() + "" + SOLD | 11
            `` | `` | ++Json.ONE.uses + "" + ((Json) Plugins.ALL.get("json")).uses | 11
            """;

    @ParameterizedTest(name = "{1} {2}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = CHANGES + """
            `` | var _ = Json.ONE; | ++((Json) Plugins.ALL.get("json")).uses + "" + Json.ONE.uses | 11
            static class Bus { static final List<Consumer<String>> ALL = new ArrayList<>(); } static class Audit { static final List<String> LINES = new ArrayList<>(); static { Bus.ALL.add(LINES::add); } } static Object fire() { Bus.ALL.forEach(each -> each.accept("a")); return Audit.LINES; } | new Audit(); | fire() | [a]
            `` | Format.values(); | Plugins.ALL + "" + ++Format.XML.uses | {xml=XML}1
            """)
    void eachRunAnswersAsTheFirstCallOutsideDoes(String fields, String setUp, String question, String answer)
            throws Exception {
        String code = TEMPLATE.formatted(fields, setUp, question);
        try (var loader =
                withSetUp(code, "new Service().run(); Simulation.run(1, _ -> new Service().call());", project)) {
            assertThat(answerIn(loader)).isEqualTo(answer);
            assertThat(call(loader.loadClass("Service"))).isEqualTo(answer);
        }
    }

    @Test
    void objectThatCannotBeCopiedIsNamed() throws Exception {
        String code =
                TEMPLATE.formatted("static Future<String> task;", "task = new CompletableFuture<>();", "task.isDone()");
        try (var loader = asMainCode(code, project)) {
            Class<?> service = loader.loadClass("Service");
            ((Runnable) service.getConstructor().newInstance()).run();
            SimulationResult result = Simulation.run(1, _ -> call(service));
            assertThat(result.isReproducible()).isFalse();
            assertThat(result.toString()).contains("CompletableFuture in a static field");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CONFIG.enableRetries();    | true
            Metrics.counter("sold");   | true
            Format.XML.uses++;         | true
            new Config().reset();      | false
            """)
    void setUpThatUsesStaticStateIsRecognised(String setUp, boolean uses) throws Exception {
        try (var loader = asMainCode(TEMPLATE.formatted("", setUp, "0"), project)) {
            assertThat(SetUpCode.usesStaticState(loader.loadClass("Service").getMethod("run")))
                    .isEqualTo(uses);
        }
    }

    @Test
    void objectThatTheScriptCapturesIsNotCopied() throws Exception {
        String code = TEMPLATE.formatted("public static List<String> sink;", "", "sink.add(\"sent\")");
        try (var loader = asMainCode(code, project)) {
            Class<?> service = loader.loadClass("Service");
            List<String> sent = new ArrayList<>();
            service.getField("sink").set(null, sent);
            Simulation.run(1, _ -> {
                call(service);
                assertThat(sent).containsExactly("sent");
            });
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CONFIG.url = "plugin";                  | plugin{a=1, b=2}100
            LIMITS.remove("a"); LIMITS.put("b", 3); | production{b=3}100
            main = new Account(); main.balance = 5; | production{a=1, b=2}5
            """)
    void firstRunHasWhatAnInitialiserChangesAsItGoes(String change, String answer) throws Exception {
        String fields = """
                static final Map<String, Integer> LIMITS = new TreeMap<>(Map.of("a", 1, "b", 2));
                static Account main = new Account();
                static class Plugin { static { %s } }
                static String state() { return CONFIG.url + LIMITS + main.balance; }
                static String afterLoading() { state(); new Plugin(); return state(); }
                """.formatted(change);
        try (var loader = withSetUp(TEMPLATE.formatted(fields, "", "afterLoading()"), "", project)) {
            assertThat(List.of(answerIn(loader), answerIn(loader))).containsOnly(answer);
        }
    }

    @Test
    void registryKeepsWhatInitialisersHavePutInAndLosesWhatRunsHave() throws Exception {
        String registries = """
                import java.util.*;
                public class Service implements java.util.concurrent.Callable<String> {
                    static final List<String> PLUGINS = new ArrayList<>(List.of("built-in"));
                    static final Map<String, Code> CODES = new TreeMap<>();
                    enum Code { OK; Code() { CODES.put(name(), this); } }
                    static class Json { static { PLUGINS.add("json"); } }
                    public String call() {
                        new Json();
                        Code.values();
                        PLUGINS.add("own");
                        return PLUGINS + " " + CODES;
                    }
                }
                """;
        try (var loader = asMainCode(registries, project)) {
            Class<?> service = loader.loadClass("Service");
            assertThat(replayed(1, sim -> sim.log(call(service))).trace())
                    .singleElement()
                    .asString()
                    .endsWith("[built-in, json, own] {OK=OK}");
        }
    }
}
