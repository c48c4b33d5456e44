package weft.shop;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.fppt.jedismock.RedisServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import org.h2.tools.Server;
import org.springframework.beans.BeansException;
import weft.Tasklet;
import weft.sim.Simulation;
import weft.sim.SimulationResult;

/** The shop, its database, Redis and its upstream, each on a host, and a customer who keeps calling through the chaos. */
final class SimulatedShop {
    private static final String[] SETTINGS = {
        // The database is in memory, so a crash takes its tables.
        "--spring.datasource.url=jdbc:h2:tcp://db.test/mem:shop;MODE=PostgreSQL;INIT=runscript from 'classpath:schema.sql'",
        "--shop.redis=redis://redis.test",
        "--shop.prices=http://upstream.test",
        "--shop.warehouse=http://upstream.test",
        "--shop.reviews=http://upstream.test",
        "--server.tomcat.basedir=target/tomcat",
        "--spring.main.banner-mode=off",
        "--logging.level.root=off"
    };

    private final Simulation sim;
    private final HttpClient client = HttpClient.newHttpClient();
    private final Set<String> shipped = ConcurrentHashMap.newKeySet();
    private int items;

    private SimulatedShop(Simulation sim) {
        this.sim = sim;
    }

    static SimulationResult run(long seed) throws Exception {
        return Simulation.run(seed, sim -> new SimulatedShop(sim).play());
    }

    private void play() throws InterruptedException {
        sim.timeLimit(ofHours(1));
        sim.host(
                "db.test",
                () -> Server.createTcpServer("-tcpAllowOthers", "-ifNotExists").start());
        sim.host("redis.test", () -> RedisServer.newRedisServer(6379).start());
        sim.httpHost("upstream.test", exchange -> {
            if (exchange.method().equals("POST")) {
                shipped.add(exchange.path());
            }
            exchange.reply(200, exchange.path());
        });
        sim.host("shop.test", this::startShop);

        awaitPurchase();
        Tasklet<?> chaos = sim.chaos(ofMinutes(1));
        while (chaos.isAlive()) {
            purchase();
        }
        awaitPurchase();
    }

    /** The shop does not start without its database and Redis, so this tries again, as a supervisor would. */
    private void startShop() throws InterruptedException {
        while (true) {
            try {
                Shop.main(SETTINGS);
                return;
            } catch (BeansException e) {
                sim.log("could not start");
                Thread.sleep(ofSeconds(10));
            }
        }
    }

    private void awaitPurchase() throws InterruptedException {
        Instant deadline = sim.now().plus(ofMinutes(5));
        while (!purchase()) {
            assertThat(sim.now()).as("No purchase for five minutes").isBefore(deadline);
        }
    }

    /** Views and orders a new item, and returns whether it was shipped within two seconds. */
    private boolean purchase() throws InterruptedException {
        String item = "item" + ++items;
        boolean ordered = false;
        try {
            assertThat(send("GET", "/products/" + item))
                    .contains(
                            "\"price\":\"/prices/" + item + "\"",
                            "\"shelf\":\"/shelves/" + item + "\"",
                            "\"review\":\"/reviews/" + item + "\"");
            send("POST", "/orders/" + item);
            ordered = true;
        } catch (IOException e) {
            sim.log(item + " failed with " + e.getClass().getSimpleName());
        }
        Thread.sleep(ofSeconds(2));
        return ordered && shipped.contains("/shipments/" + item);
    }

    private String send(String method, String path) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://shop.test:8080" + path))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .timeout(ofSeconds(10))
                .build();
        HttpResponse<String> response = client.send(request, BodyHandlers.ofString());
        sim.log(method + " " + path + " got " + response.statusCode());
        assertThat(response.statusCode()).isIn(200, 500, 504);
        if (response.statusCode() != 200) {
            throw new IOException("Status " + response.statusCode());
        }
        return response.body();
    }

    /**
     * Prints a line for each run, for scripts/replays: the name, seed, fingerprint, escapes and milliseconds, between tabs.
     *
     * @param args the name to print; the first seed; how many seeds; and optionally "reverse"
     */
    public static void main(String[] args) {
        long first = Long.parseLong(args[1]);
        List<Long> seeds =
                LongStream.range(first, first + Long.parseLong(args[2])).boxed().toList();
        boolean passed = true;
        for (long seed : args.length > 3 && args[3].equals("reverse") ? seeds.reversed() : seeds) {
            long start = System.nanoTime();
            try {
                SimulationResult result = run(seed);
                IO.println("%s\t%d\t%016x\t%s\t%d ms"
                        .formatted(
                                args[0],
                                seed,
                                result.fingerprint(),
                                result.escapes(),
                                (System.nanoTime() - start) / 1_000_000));
                passed &= result.isReproducible();
            } catch (Exception | AssertionError e) {
                IO.println("%s\t%d\tFAILED\t%s"
                        .formatted(args[0], seed, e.getClass().getName()));
                e.printStackTrace();
                passed = false;
            }
        }
        System.exit(passed ? 0 : 1);
    }
}
