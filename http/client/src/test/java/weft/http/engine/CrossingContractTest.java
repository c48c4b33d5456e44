package weft.http.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static weft.http.testing.ScriptedServer.ok;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import java.io.File;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import weft.BackgroundHub;
import weft.TaskletExit;
import weft.Weft;
import weft.http.Fetcher;
import weft.http.FetcherBuilder;
import weft.http.internal.InternalSettings;
import weft.http.memory.MemoryBudget;
import weft.http.schedule.HostScheduler;
import weft.http.schedule.Limits;
import weft.http.testing.FetcherFixture;
import weft.http.testing.Pki;
import weft.http.testing.ScriptedServer;
import weft.http.testing.Transport;

/**
 * Every way to call, from every kind of caller, over every protocol, with every ending. Each run has a cold fetcher and more
 * callers than cores, and must leave nothing behind. {@code -Dweft.seed} picks other moments.
 */
class CrossingContractTest {
    private static final int CALLERS = Runtime.getRuntime().availableProcessors() + 4;
    private static final int PER_HOST = CALLERS / 2;
    private static final int LATEST_MOMENT_NANOS = 30_000_000;
    /** The larger one counts against the memory budget, and does not arrive with its head. */
    private static final List<String> BODIES = List.of("small ".repeat(100), "large ".repeat(50_000));

    /** Abandoned responses are logged. A logger that nothing refers to would forget its level. */
    private static final Logger LEAK_WARNINGS = Logger.getLogger("weft.http");

    private static final Map<Transport, ScriptedServer> SERVERS = new EnumMap<>(Transport.class);

    @AutoClose("shutdownNow")
    private static final ScheduledExecutorService TIMER = Executors.newSingleThreadScheduledExecutor();

    @AutoClose
    private static final BackgroundHub SHARED_HUB = Weft.hub().start();

    private final AtomicInteger answersUnderWay = new AtomicInteger();

    @TempDir
    Path folder;

    @BeforeAll
    static void startServers() {
        LEAK_WARNINGS.setLevel(Level.SEVERE);
        Stream.of(Transport.values()).forEach(each -> SERVERS.put(each, new ScriptedServer("127.0.0.1", 0, each)));
    }

    @AfterAll
    static void stopServers() throws IOException {
        for (ScriptedServer server : SERVERS.values()) {
            server.close();
        }
    }

    static Stream<Arguments> combinations() {
        return Lists.cartesianProduct(List.of(Way.values()), List.of(CallerKind.values()), List.of(Transport.values()))
                .stream()
                .map(each -> Arguments.of(each.toArray()));
    }

    @ParameterizedTest(name = "{0} from {1} over {2}")
    @MethodSource("combinations")
    void everyEndingLeavesNothing(Way way, CallerKind callers, Transport transport) throws Exception {
        Random random = new Random(List.of(way.name(), callers.name(), transport.name(), Long.getLong("weft.seed", 0))
                .hashCode());
        for (Ending ending : Ending.values()) {
            run(way, callers, SERVERS.get(transport), ending, random);
        }
    }

    private void run(Way way, CallerKind callers, ScriptedServer server, Ending ending, Random random)
            throws Exception {
        // An abandoned response keeps its slot for seconds, or until it is collected.
        int perHost = ending == Ending.ABANDONED ? 2 * CALLERS : PER_HOST;
        HostScheduler scheduler = new HostScheduler(new Limits(64, perHost, Duration.ZERO));
        FetcherBuilder builder = FetcherFixture.builderWith(Map.of()).sslContext(Pki.client());
        InternalSettings.of(builder).scheduler = scheduler;
        try (Fetcher http = (way == Way.HEDGED || random.nextBoolean() ? builder.step(new Hedge()) : builder).build()) {
            http.installAsUrlHandler();
            HttpClient client = http.asHttpClient();
            List<OneCall> calls = new ArrayList<>();
            for (int i = 0; i < CALLERS; i++) {
                String text = BODIES.get(random.nextInt(BODIES.size()));
                boolean mayStall = ending != Ending.COMPLETED && ending != Ending.ABANDONED;
                String url = serve(server, text, mayStall ? random.nextInt(3) : 0);
                calls.add(new OneCall(http, client, url, folder.resolve("file" + i), text, ending, moment(random)));
            }
            if (ending == Ending.CLOSED) {
                var _ = TIMER.schedule(http::close, moment(random).toNanos(), TimeUnit.NANOSECONDS);
            }
            assertThat(makeAll(calls, way, callers))
                    .as("the failures when %s", ending)
                    .isEmpty();

            eventually(
                    ending + ": no body is left",
                    () -> calls.stream().flatMap(call -> call.bodies.stream()).allMatch(body -> body.refersTo(null)));
            eventually(
                    ending + ": every slot is free",
                    () -> scheduler.roomAt("127.0.0.1", 0).slots() == perHost);
            eventually(ending + ": the server answers nobody", () -> answersUnderWay.get() == 0);
            eventually(
                    ending + ": the budget is whole", () -> MemoryBudget.heap().used() == 0);
            client.shutdown();
            eventually(ending + ": the client has no call", client::isTerminated);
        }
        eventually(ending + ": no socket is open", () -> server.hangUps.availablePermits() == server.connections.get());
        assertThat(folder.toFile().list()).as("the files when %s", ending).allMatch(name -> name.startsWith("file"));
        // A killed tasklet does not wait for the pool, which closes its file a moment later.
        eventually(ending + ": no file is open", () -> openFiles().stream().noneMatch(file -> file.startsWith(folder)));
        server.visits.clear();
    }

    private static Duration moment(Random random) {
        return Duration.ofNanos(1 + random.nextInt(LATEST_MOMENT_NANOS >> random.nextInt(6)));
    }

    /** @param stall 1 for before the head, 2 for in the body, and 0 for never. A stall lasts until the client hangs up */
    private String serve(ScriptedServer server, String text, int stall) {
        return server.play(visit -> {
            answersUnderWay.incrementAndGet();
            try {
                String sent = visit.method().equals("GET") ? text : visit.body();
                String answer = visit.headers().get("accept").equals("text/event-stream")
                        ? ok("data: " + sent + "\n\n", "Content-Type: text/event-stream")
                        : ok(sent);
                visit.send(
                        stall == 0
                                ? answer
                                : answer.substring(0, stall == 1 ? 0 : answer.length() - sent.length() / 2));
                if (stall > 0) {
                    visit.awaitHangUp();
                }
            } finally {
                answersUnderWay.decrementAndGet();
            }
        });
    }

    private static List<Throwable> makeAll(List<OneCall> calls, Way way, CallerKind callers) throws Exception {
        List<Throwable> failures = new CopyOnWriteArrayList<>();
        List<Future<?>> running = new ArrayList<>();
        for (OneCall call : calls) {
            running.add(callers.start(
                    running.size(),
                    SHARED_HUB,
                    () -> Optional.ofNullable(call.make(way, TIMER)).ifPresent(failures::add)));
        }
        for (Future<?> caller : running) {
            try {
                caller.get();
            } catch (CancellationException | ExecutionException killedAfterItsCall) {
                assertThat(Throwables.getRootCause(killedAfterItsCall))
                        .isInstanceOfAny(CancellationException.class, TaskletExit.class);
            }
        }
        return failures;
    }

    /** What is dropped needs a collection, and what a hub does needs a moment. */
    private static void eventually(String claim, BooleanSupplier holds) throws InterruptedException {
        for (int tries = 0; !holds.getAsBoolean(); tries++) {
            assertThat(tries).as(claim).isLessThan(100);
            Thread.sleep(tries);
            if (!holds.getAsBoolean()) {
                System.gc();
            }
        }
    }

    private static List<Path> openFiles() {
        return Stream.of(new File("/proc/self/fd").listFiles())
                .map(descriptor -> {
                    try {
                        return Files.readSymbolicLink(descriptor.toPath());
                    } catch (IOException _) {
                        return descriptor.toPath(); // It was the listing's own.
                    }
                })
                .toList();
    }
}
