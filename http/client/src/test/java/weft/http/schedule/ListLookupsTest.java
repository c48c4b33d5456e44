package weft.http.schedule;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import weft.Weft;
import weft.http.FetchException.Code;
import weft.http.Fetched;
import weft.http.Fetcher;
import weft.http.Results;
import weft.sim.Simulation;
import weft.sim.SimulationResult;
import weft.sim.SimulationTest;

/** Lists of many names, on the virtual clock. */
class ListLookupsTest {
    private static List<String> hosts(Simulation sim, String prefix, int count) {
        List<String> names =
                IntStream.range(0, count).mapToObj(i -> prefix + i + ".test").toList();
        names.forEach(name -> sim.httpHost(name, exchange -> exchange.reply(200, "hello")));
        return names;
    }

    private static List<String> urls(List<String> hosts) {
        return hosts.stream().map(host -> "http://" + host + "/").toList();
    }

    private static List<Fetched> failures(Fetcher http, List<String> hosts) {
        List<Fetched> all = new ArrayList<>();
        http.fetchAll(urls(hosts)).forEach(all::add);
        assertThat(all).hasSameSizeAs(hosts);
        return all.stream().filter(each -> each.error().isPresent()).toList();
    }

    private static void awaitPause(Fetcher http) {
        while (!http.isWaitingForNetwork()) {
            Weft.sleep(ofMillis(100));
        }
    }

    @SimulationTest(seeds = 2)
    void namesThatAreNeverAnsweredHoldNoSlot(Simulation sim) {
        List<String> silent = hosts(sim, "silent", 30);
        silent.forEach(host -> sim.slowDns(host, ofMinutes(1)));
        List<String> all = new ArrayList<>(silent);
        all.addAll(hosts(sim, "live", 30));
        List<String> endings = new ArrayList<>();
        try (Fetcher http = Fetcher.builder().concurrency(1).build()) {
            for (Fetched each : http.fetchAll(urls(all))) {
                endings.add(each.error().map(error -> error.code().toString()).orElse("ok"));
                assertThat(http.isWaitingForNetwork()).isFalse();
            }
        }
        assertThat(endings.subList(0, 30)).containsOnly("ok");
        assertThat(endings.subList(30, 60)).containsOnly("timeout");
    }

    @SimulationTest(seeds = 2)
    void failingResolverPausesTheListAndCostsNoRow(Simulation sim) {
        List<String> hosts = hosts(sim, "host", 150);
        try (Fetcher http = Fetcher.builder().concurrency(2).retries(0).build()) {
            int fetched = 0;
            for (Fetched each : http.fetchAll(urls(hosts))) {
                assertThat(each.error()).isEmpty();
                if (++fetched == 30) {
                    hosts.forEach(sim::failDns);
                    Weft.spawnDaemon(() -> {
                        awaitPause(http);
                        Weft.sleep(ofMinutes(2));
                        hosts.forEach(sim::heal);
                    });
                }
            }
            assertThat(Weft.elapsed()).isGreaterThan(ofMinutes(2));
            assertThat(http.isWaitingForNetwork()).isFalse();
        }
    }

    @SimulationTest(seeds = 2)
    void resolverThatFailsFromTheStartIsWaitedFor(Simulation sim) {
        List<String> hosts = hosts(sim, "host", 40);
        hosts.forEach(sim::failDns);
        Weft.spawnDaemon(() -> {
            Weft.sleep(ofSeconds(20));
            hosts.forEach(sim::heal);
        });
        try (Fetcher http = Fetcher.builder().build()) {
            assertThat(failures(http, hosts)).isEmpty();
        }
    }

    @SimulationTest(seeds = 2)
    void resolverThatNeverComesBackIsGivenUpOn(Simulation sim) {
        List<String> hosts = hosts(sim, "host", 100);
        hosts.forEach(sim::failDns);
        try (Fetcher http = Fetcher.builder().build()) {
            assertThat(failures(http, hosts))
                    .hasSize(100)
                    .allMatch(each -> each.error().orElseThrow().code() == Code.DNS);
            assertThat(Weft.elapsed()).isLessThan(ofMinutes(1));
        }
    }

    @SimulationTest
    void resolverThatHangsForEverIsGivenUpOn(Simulation sim) {
        List<String> hosts = hosts(sim, "host", 100);
        try (Fetcher http = Fetcher.builder().concurrency(1).build()) {
            int ended = 0;
            for (Fetched _ : http.fetchAll(urls(hosts))) {
                if (++ended == 25) {
                    hosts.forEach(host -> sim.slowDns(host, Duration.ofDays(1)));
                }
            }
            assertThat(ended).isEqualTo(100);
            assertThat(Weft.elapsed()).isLessThan(ofMinutes(60));
        }
    }

    @SimulationTest(seeds = 2)
    void linkThatFailsBehindTheResolversCacheCostsNoRow(Simulation sim) {
        List<String> cached = hosts(sim, "cached", 25);
        List<String> others = hosts(sim, "other", 40);
        others.forEach(sim::failDns);
        try (Fetcher http = Fetcher.builder().build()) {
            Weft.spawnDaemon(() -> {
                Weft.sleep(ofMillis(300));
                cached.forEach(sim::refuse);
                awaitPause(http);
                Weft.sleep(ofSeconds(20));
                Stream.concat(cached.stream(), others.stream()).forEach(sim::heal);
            });
            assertThat(failures(
                            http,
                            Stream.concat(cached.stream(), others.stream()).toList()))
                    .isEmpty();
        }
    }

    @SimulationTest(seeds = 1)
    void wordsThatMayMeanEitherPauseNothing(Simulation sim) {
        List<String> hosts = new ArrayList<>(hosts(sim, "live", 25));
        hosts(sim, "dead", 30).forEach(host -> {
            sim.failDns(host);
            hosts.add(host);
        });
        try (Fetcher http = Fetcher.builder().build()) {
            assertThat(failures(http, hosts)).hasSize(30);
            assertThat(Weft.elapsed()).isLessThan(ofSeconds(20));
        }
    }

    @Test
    void closingAPausedListEndsItsLookUps() throws Exception {
        SimulationResult result = Simulation.run(1, sim -> {
            List<String> hosts = hosts(sim, "host", 40);
            hosts.forEach(sim::failDns);
            try (Fetcher http = Fetcher.builder().build()) {
                try (var _ = http.fetchAll(urls(hosts))) {
                    awaitPause(http);
                }
                Weft.sleep(ofSeconds(2));
                assertThat(http.isWaitingForNetwork()).isFalse();
                sim.log("closed");
                Weft.sleep(ofMinutes(1));
            }
        });
        assertThat(result.trace().stream().dropWhile(line -> !line.endsWith("closed")))
                .isNotEmpty()
                .noneMatch(line -> line.contains(".test"));
    }

    @SimulationTest(seeds = 1)
    void endlessListOfSilentNamesHasFewItemsUnderWay(Simulation sim) {
        AtomicInteger read = new AtomicInteger();
        AtomicInteger begun = new AtomicInteger();
        hosts(sim, "silent", 1000).forEach(host -> sim.slowDns(host, ofMinutes(1)));
        Iterable<String> urls = () -> Stream.generate(() -> "http://silent" + read.getAndIncrement() % 1000 + ".test/")
                .iterator();
        try (Fetcher http = Fetcher.builder().lookAhead(2000).build();
                Results<Integer> _ = http.map(urls, url -> url, url -> {
                    begun.incrementAndGet();
                    return http.get(url).status();
                })) {
            Weft.sleep(ofSeconds(25));
            assertThat(begun.get()).isBetween(64, 500);
        }
    }

    @SimulationTest(seeds = 2)
    void rowsOfOneHostWaitInTheListWhileItsNameIsLookedUp(Simulation sim) {
        AtomicInteger begun = new AtomicInteger();
        sim.slowDns(hosts(sim, "slow", 1).getFirst(), ofSeconds(5));
        try (Fetcher http = Fetcher.builder().perHost(3).build();
                var _ = http.map(Collections.nCopies(100, "http://slow0.test/"), url -> url, url -> {
                    begun.incrementAndGet();
                    return http.get(url).status();
                })) {
            Weft.sleep(ofSeconds(4));
            assertThat(begun).hasValue(3);
        }
    }
}
