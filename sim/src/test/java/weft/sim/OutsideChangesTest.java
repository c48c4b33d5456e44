package weft.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static weft.sim.Services.answerIn;
import static weft.sim.Services.runCheck;
import static weft.sim.Services.runOtherTest;
import static weft.sim.Services.withSetUp;
import static weft.sim.Services.withTest;
import static weft.sim.StaticSetUpTest.CHANGES;
import static weft.sim.StaticSetUpTest.TEMPLATE;

import java.lang.reflect.InvocationTargetException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.aggregator.ArgumentsAccessor;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A change of main code's static state that the test's set-up does not explain is left out, or else named. */
class OutsideChangesTest {
    private static final String STORE = """
            static class Store {
                static final Map<String, Account> BY_NAME = new TreeMap<>();
                static int next;
                static void add(String name) { BY_NAME.put(name, new Account()); next++; }
            }
            private static Random dice = new Random();
            """;

    private static final String CHANGE = "new Service().run();";

    @TempDir
    Path project;

    @ParameterizedTest(name = "{1} {2}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = CHANGES)
    void whatAnotherTestHasChangedIsLeftOut(ArgumentsAccessor row) throws Exception {
        String code = TEMPLATE.formatted(row.get(0), row.get(1), row.get(2));
        try (var alone = withSetUp(code, "", CHANGE, project);
                var besideOthers = new URLClassLoader(alone.getURLs())) {
            runOtherTest(besideOthers);
            assertThat(outcomeIn(besideOthers)).isEqualTo(outcomeIn(alone));
        }
    }

    /** Without the change, some questions have no answer. */
    private static Object outcomeIn(ClassLoader loader) throws Exception {
        try {
            return answerIn(loader);
        } catch (InvocationTargetException e) {
            return e.getCause().getClass();
        }
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            Service.Store.BY_NAME.containsKey("a");  | []0
            new Service.Config().peers.isEmpty();    | []0
            Service.Store.BY_NAME.values();          | [other]1
            Service.Store.add("own");                | [other, own]2
            """)
    void classWhoseCollectionTheSetUpMayChangeIsCarriedWhole(String setUp, String answer) throws Exception {
        String code = TEMPLATE.formatted(STORE, "Store.add(\"other\");", "Store.BY_NAME.keySet() + \"\" + Store.next");
        try (var loader = withSetUp(code, setUp, CHANGE, project)) {
            runOtherTest(loader);
            assertThat(answerIn(loader)).isEqualTo(answer);
        }
    }

    @Test
    void countsAndDrawnValuesStartAfreshAlsoBesideATestThatCannotBeRead() throws Exception {
        String fields = """
                static final AtomicLong IDS = new AtomicLong();
                static class Node { String id; Node(String id) { this.id = id; } }
                static final Node SELF = new Node(UUID.randomUUID().toString());
                """;
        String code = TEMPLATE.formatted(fields, "IDS.incrementAndGet();", "IDS.incrementAndGet() + SELF.id");
        try (var alone = withSetUp(
                        code, "", "((Runnable) Service.class.getConstructor().newInstance()).run();", project);
                var besideOthers = new URLClassLoader(alone.getURLs())) {
            runOtherTest(besideOthers);
            assertThat(answerIn(besideOthers)).startsWith("1").isEqualTo(answerIn(alone));
        }
    }

    @Test
    void changedSettingWhoseFirstValueIsUnknownIsAnEscape() throws Exception {
        String fields = "static int port = load(); static int load() { return new Properties().size(); }";
        try (var loader = withSetUp(TEMPLATE.formatted(fields, "port = 5;", "port"), "", CHANGE, project)) {
            runOtherTest(loader);
            assertThat(runCheck(loader).escapes())
                    .singleElement()
                    .asString()
                    .startsWith("Service.port, which code outside");
        }
    }

    @Test
    void whatAnotherTestsHandlerHasChangedIsLeftOutBesideAStub() throws Exception {
        String fields =
                "interface Gateway { void charge(); } static class Stub implements Gateway { public void charge() {} }";
        String code = TEMPLATE.formatted(fields, "CONFIG.url = \"test\";", "CONFIG.url");
        String setUp = "((Service.Gateway) new Service.Stub()).charge();";
        try (var loader = withSetUp(code, setUp, "Thread.ofPlatform().start(new Service()).join();", project)) {
            runOtherTest(loader);
            assertThat(answerIn(loader)).isEqualTo("production");
        }
    }

    @Test
    void blindSpotAloneIsNoEscape() throws Exception {
        String code = TEMPLATE.formatted(STORE, "", "dice.nextInt(1) + CONFIG.url + Store.BY_NAME + Store.next");
        try (var loader = withSetUp(code, "((Runnable) new Service()).run();", project)) {
            assertThat(answerIn(loader)).isEqualTo("0production{}0");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "@RegisterExtension static Extension extension;",
                "@ParameterizedTest @FieldSource void other() {}",
                "@ParameterizedTest @ValueSource(strings = \"a\") void other(Service.Account account) {}",
                "@TestFactory void other() {}"
            })
    void testThatHasItsRunnerCallMoreCodeHasABlindSpot(String member) throws Exception {
        String check = """
                import org.junit.jupiter.api.*;
                import org.junit.jupiter.api.extension.*;
                import org.junit.jupiter.params.*;
                import org.junit.jupiter.params.provider.*;
                import weft.sim.*;
                public class Check {
                    %s
                    public SimulationResult main() throws Exception {
                        return Simulation.run(1, sim -> sim.log("<" + new Service().call() + ">"));
                    }
                }
                class Other { @Test void test() { new Service().run(); } }
                """.formatted(member);
        try (var loader = withTest(TEMPLATE.formatted("", "CONFIG.url = \"test\";", "CONFIG.url"), check, project)) {
            runOtherTest(loader);
            SimulationResult result = runCheck(loader);
            assertThat(answerIn(result)).isEqualTo("test");
            assertThat(result.escapes())
                    .singleElement()
                    .asString()
                    .startsWith("Service.CONFIG, which code outside has changed");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "((Runnable) new Service()).run();",
                "Thread.ofPlatform().start(new Service()).join();",
                "for (var each : Service.class.getMethods()) { if (each.getName().startsWith(\"ru\")) { each.invoke(new Service()); } }",
                "new org.eclipse.jetty.util.thread.Invocable.ReadyTask(null, new Service()).run();"
            })
    void changeThatMayBeHiddenSetUpIsAnEscape(String setUp) throws Exception {
        String change = "CONFIG.url = \"test\"; ALL.add(1); IDS.set(7);";
        String fields =
                "static final List<Integer> ALL = new ArrayList<>(); static final AtomicLong IDS = new AtomicLong();";
        try (var loader = withSetUp(TEMPLATE.formatted(fields, change, "CONFIG.url + ALL + IDS"), setUp, project)) {
            SimulationResult result = runCheck(loader);
            assertThat(answerIn(result)).isEqualTo("test[1]7");
            assertThat(result.escapes())
                    .map(escape -> escape.substring(0, escape.indexOf(", which code outside has changed")))
                    .containsExactlyInAnyOrder("Service.CONFIG", "Service.ALL", "Service.IDS");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void changeThatNoTestShowsIsKept(boolean isOtherTestHidden) throws Exception {
        String fields =
                "static final List<String> L = new ArrayList<>(); static class Adder implements Consumer<String> { public void accept(String s) { L.add(s); } }";
        String setUp = "java.util.List.of(\"a\").forEach(new Service.Adder());";
        String other = isOtherTestHidden ? "Thread.ofPlatform().start(() -> {}).join();" : "";
        try (var loader = withSetUp(TEMPLATE.formatted(fields, "", "L"), setUp, other, project)) {
            runOtherTest(loader);
            SimulationResult result = runCheck(loader);
            assertThat(answerIn(result)).isEqualTo("[a]");
            assertThat(result.isReproducible()).isEqualTo(!isOtherTestHidden);
        }
    }

    @Test
    void libraryObjectThatAFrameworkMayHaveSetUpIsAnEscape() throws Exception {
        String fields = """
                @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) @interface PostConstruct {}
                static final org.eclipse.jetty.util.Fields F = new org.eclipse.jetty.util.Fields();
                @PostConstruct public void start() { F.add("a", "b"); }
                """;
        String setUp =
                "for (var each : Service.class.getMethods()) { if (each.getAnnotations().length > 0 && each.getDeclaringClass() == Service.class) { each.invoke(new Service()); } }";
        try (var loader = withSetUp(TEMPLATE.formatted(fields, "", "F.getSize()"), setUp, project)) {
            assertThat(runCheck(loader).escapes())
                    .singleElement()
                    .asString()
                    .startsWith("Service.F, which code outside may have changed");
        }
    }
}
