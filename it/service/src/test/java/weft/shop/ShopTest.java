package weft.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lettuce.core.RedisClient;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.StatusOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** One life of the service, from a cold start to SIGTERM. Its log is target/shop.log. */
@EnabledIfEnvironmentVariable(named = "WEFT_POSTGRES_PORT", matches = ".+", disabledReason = ShopTest.NO_SERVERS)
@EnabledIfEnvironmentVariable(named = "WEFT_REDIS_PORT", matches = ".+", disabledReason = ShopTest.NO_SERVERS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ShopTest {
    static final String NO_SERVERS = "No PostgreSQL or Redis was started. Run: scripts/with-services mvn verify";

    private static final String REDIS = "redis://127.0.0.1:" + System.getenv("WEFT_REDIS_PORT");
    private static final String PRODUCT =
            "200 \\{\"price\":\"9.50\",\"shelf\":\"B7\",\"review\":\"Good\",\"views\":\\d+}";

    /** Longer than a test may take, so that no healthy call depends on the machine's speed. */
    private static final String AMPLE = "?within=PT5M";

    /** Only for calls that cannot finish. */
    private static final String BRIEF = "?within=PT0.5S";

    private static Upstream prices;
    private static Upstream warehouse;
    private static Upstream reviews;
    private static Database database;
    private static ShopProcess shop;

    @BeforeAll
    @Timeout(180)
    static void start() throws Exception {
        Awaitility.setDefaultTimeout(Duration.ofSeconds(40));
        prices = new Upstream("9.50");
        warehouse = new Upstream("B7");
        reviews = new Upstream("Good");
        database = new Database();
        shop = new ShopProcess(
                "--shop.prices=http://127.0.0.1:" + prices.port(),
                "--shop.warehouse=http://127.0.0.1:" + warehouse.port(),
                "--shop.reviews=http://localhost:" + reviews.port(), // A name of its own, for gauges of its own.
                "--spring.datasource.url=" + database.urlForShop(),
                "--shop.redis=" + REDIS);
        shop.awaitStart();
    }

    @AfterEach
    void releaseUpstreams() {
        List.of(prices, warehouse, reviews).forEach(Upstream::release);
    }

    @AfterAll
    static void stop() {
        try (var _ = prices;
                var _ = warehouse;
                var _ = reviews;
                var _ = database;
                var _ = shop) {}
    }

    @Test
    @Order(1)
    void coldServiceAnswersACrowd() {
        var products = send(40, "GET", "/products/cold" + AMPLE);
        var orders = send(20, "POST", "/orders/cold" + AMPLE);
        assertThat(answers(products)).allMatch(answer -> answer.matches(PRODUCT));
        assertThat(answers(orders)).containsOnly("200");
        assertThat(database.rows("orders", "cold")).isEqualTo(20);
        await().until(() -> database.rows("shipments", "cold") == 20);
        assertNothingIsInUse();
    }

    @Test
    @Order(2)
    void loadIsCountedAndLeavesNothingInUse() {
        int before = shop.meter("http.client.requests");
        for (int round = 0; round < 10; round++) {
            assertThat(answers(send(20, "GET", "/products/load" + AMPLE))).allMatch(answer -> answer.matches(PRODUCT));
        }
        assertThat(shop.meter("http.client.requests") - before).isEqualTo(3 * 200);
        assertNothingIsInUse();
    }

    @Test
    @Order(3)
    void callersTraceReachesEveryUpstream() {
        String trace = "00-0af7651916cd43dd8448eb211c80319c-";
        List.of(prices, warehouse, reviews).forEach(Upstream::takeTraceParents);
        assertThat(shop.send("GET", "/products/traced" + AMPLE, "traceparent", trace + "b7ad6b7169203331-01")
                        .join())
                .matches(PRODUCT);
        assertThat(Stream.of(prices, warehouse, reviews).flatMap(each -> each.takeTraceParents().stream()))
                .hasSize(3)
                .doesNotHaveDuplicates()
                .allMatch(parent -> parent.startsWith(trace));
    }

    @Test
    @Order(4)
    void slowUpstreamHoldsUpOnlyItsOwnCallers() {
        reviews.hold();
        var waiting = send(80, "GET", "/products/slow" + AMPLE); // More than a fetcher's own default limits.
        await().until(() -> reviews.held() == 80);

        assertThat(answers(send(20, "GET", "/products/late" + BRIEF))).containsOnly("504");
        assertThat(answers(send(20, "POST", "/orders/beside" + AMPLE))).containsOnly("200");
        await().until(() -> database.rows("shipments", "beside") == 20);
        await().untilAsserted(() -> {
            assertThat(shop.meter("weft.http.in.flight")).isEqualTo(80);
            int abandoned = reviews.held() - 80;
            assertThat(shop.meter("weft.http.connections?tag=client.name:localhost"))
                    .isBetween(80, 80 + 20 - abandoned);
        });
        assertThat(waiting).noneMatch(CompletableFuture::isDone);

        reviews.release();
        assertThat(answers(waiting)).allMatch(answer -> answer.matches(PRODUCT));
        assertNothingIsInUse();
    }

    /** Only Weft's agent can end a {@code join()}, and here it has to be loaded out of a nested jar. */
    @Test
    @Order(5)
    void deadlineEndsAJoinOnLettucesFuture() {
        try (RedisClient redis = RedisClient.create(REDIS)) {
            client(redis, "PAUSE", "120000", "WRITE");
            try {
                assertThat(answers(send(10, "GET", "/products/paused" + BRIEF))).containsOnly("504");
            } finally {
                client(redis, "UNPAUSE");
            }
        }
        assertThat(shop.send("GET", "/products/paused" + AMPLE).join()).matches(PRODUCT);
        assertNothingIsInUse();
    }

    @Test
    @Order(6)
    void deadlineInATransactionLeavesNoRowAndKeepsTheConnection() throws Exception {
        database.update("insert into stock values ('locked', 5)");
        List<String> sessions = await().until(database::sessions, all -> all.size() == 10);
        long insertsBefore = insertsTried();
        try (Connection rival = database.getDataSource().getConnection();
                Statement lock = rival.createStatement()) {
            rival.setAutoCommit(false);
            lock.execute("select from stock for update");
            do { // On a busy machine, the deadline may pass before the insert.
                assertThat(answers(send(15, "POST", "/orders/locked" + BRIEF))).containsOnly("504");
            } while (insertsTried() == insertsBefore);
            assertNothingIsInUse();
        }
        assertThat(database.rows("orders", "locked")).isZero();
        assertThat(database.sessions()).isEqualTo(sessions);

        assertThat(shop.send("POST", "/orders/locked" + AMPLE).join()).isEqualTo("200");
        assertThat(database.queryForObject("select units from stock", Integer.class))
                .isEqualTo(4);
        await().until(() -> database.rows("shipments", "locked") == 1);
    }

    @Test
    @Order(7)
    void sigtermLetsRequestsAndBackgroundWorkFinish() throws Exception {
        warehouse.hold();
        assertThat(shop.send("POST", "/orders/last" + AMPLE).join()).isEqualTo("200");
        prices.hold();
        var order = shop.send("POST", "/orders/last" + AMPLE);
        await().until(() -> warehouse.held() == 1 && prices.held() == 1);

        shop.sendSigterm();
        await().until(() -> shop.log().contains("Commencing graceful shutdown"));
        prices.release();
        assertThat(order.join()).isEqualTo("200");
        await().until(() -> shop.log().contains("Graceful shutdown complete") && warehouse.held() == 2);
        warehouse.release();

        assertThat(shop.awaitExit()).isEqualTo(128 + 15);
        assertThat(database.rows("shipments", "last")).isEqualTo(2);
        assertThat(shop.log()).contains("Shutdown completed").doesNotContain(" ERROR ", "memory leak");
    }

    private static void assertNothingIsInUse() {
        await().untilAsserted(() -> {
            assertThat(shop.meter("weft.http.in.flight")).isZero();
            assertThat(shop.meter("weft.http.queued")).isZero();
            assertThat(shop.threads())
                    .filteredOn(name -> name.startsWith("weft-hub-"))
                    .containsExactlyInAnyOrder("weft-hub-fetcher", "weft-hub-shipping");
            assertThat(shop.meter("hikaricp.connections.active")).isZero();
            assertThat(database.sessions()).allMatch(session -> session.endsWith(" idle"));
        });
    }

    /** A rollback does not take back a sequence's numbers. */
    private static long insertsTried() {
        return database.queryForObject("select last_value from orders_id_seq", Long.class);
    }

    private static void client(RedisClient redis, String... arguments) {
        try (var connection = redis.connect()) {
            var values = new CommandArgs<>(StringCodec.UTF8).addValues(arguments);
            connection.sync().dispatch(CommandType.CLIENT, new StatusOutput<>(StringCodec.UTF8), values);
        }
    }

    private static List<CompletableFuture<String>> send(int times, String method, String path) {
        return Stream.generate(() -> shop.send(method, path)).limit(times).toList();
    }

    private static List<String> answers(List<CompletableFuture<String>> calls) {
        return calls.stream().map(CompletableFuture::join).toList();
    }
}
