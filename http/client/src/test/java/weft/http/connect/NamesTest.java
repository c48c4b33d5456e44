package weft.http.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.net.spi.InetAddressResolver;
import java.net.spi.InetAddressResolver.LookupPolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weft.Weft;
import weft.env.Environment;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.Fetcher;
import weft.http.Request;
import weft.http.testing.FetcherFixture;

/** What a resolver is asked, and by which threads. */
class NamesTest extends FetcherFixture {
    private final Queue<String> asked = new ConcurrentLinkedQueue<>();
    private final CompletableFuture<Void> unstuck = new CompletableFuture<>();
    private final Set<String> cache = ConcurrentHashMap.newKeySet();
    private volatile boolean answersOnlyFromCache;
    private String words = "Name or service not known";

    private final class Resolver implements Environment, InetAddressResolver {
        @Override
        public Optional<InetAddressResolver> resolver() {
            return Optional.of(this);
        }

        @Override
        public Stream<InetAddress> lookupByName(String host, LookupPolicy policy) throws UnknownHostException {
            asked.add(host);
            if (host.startsWith("stuck")) {
                unstuck.join();
            }
            boolean needsUpstream = !cache.contains(host) && !host.endsWith(".office");
            boolean isInShortOutage = host.startsWith("late") && Collections.frequency(asked, host) == 1;
            if (isInShortOutage || host.startsWith("lame") || (answersOnlyFromCache && needsUpstream)) {
                throw new UnknownHostException(host + ": Temporary failure in name resolution");
            }
            if (host.startsWith("gone") || host.startsWith("weft-")) {
                throw new UnknownHostException(host + ": " + words);
            }
            cache.add(host);
            return Stream.of(InetAddress.getLoopbackAddress());
        }

        @Override
        public String lookupByAddress(byte[] address) throws UnknownHostException {
            throw new UnknownHostException();
        }
    }

    private void withResolver(Weft.Action<Exception> test) throws Exception {
        Weft.hub().environment(new Resolver()).run(test);
    }

    private String at(String host) {
        return "http://" + host + ":" + server.port() + "/a";
    }

    private List<String> madeUpNames() {
        return asked.stream().filter(name -> name.startsWith("weft-")).toList();
    }

    private List<String> urls(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(i -> at(prefix + i + ".test")).toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"Name or service not known", "Name does not resolve", "No such host is known (gone.test)"})
    void nameThatDoesNotExistIsAskedForOnce(String systemsWords) throws Exception {
        words = systemsWords;
        withResolver(() -> {
            try (Fetcher http = builder.retries(2).build()) {
                assertThatThrownBy(() -> http.get(at("gone.test"))).hasMessage("The name gone.test does not exist");
                assertThat(http.fetchAll(Collections.nCopies(50, at("gone2.test"))))
                        .hasSize(50)
                        .allSatisfy(each -> assertThat(each.error().orElseThrow())
                                .hasMessage("The name gone2.test does not exist")
                                .returns(Code.DNS, FetchException::code));
            }
        });
        assertThat(asked).containsExactly("gone.test", "gone2.test");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Temporary failure in name resolution", "No address associated with hostname"})
    void anyOtherFailureIsTriedAgain(String systemsWords) throws Exception {
        words = systemsWords;
        withResolver(() -> {
            try (Fetcher http = builder.retries(1).build()) {
                assertThat(http.fetchAll(List.of(at("gone.test"))))
                        .extracting(each -> each.error().orElseThrow().getMessage())
                        .containsExactly("Cannot resolve gone.test");
            }
        });
        assertThat(asked).containsExactly("gone.test", "gone.test");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 100})
    void outageBehindACacheCostsNoRow(int rowsLeft) throws Exception {
        List<String> urls = new ArrayList<>();
        for (int i = 0; i < 25; i++) {
            cache.add("cached" + i + ".test");
            urls.add(at("cached" + i + ".test"));
        }
        IntStream.range(0, 50).forEach(i -> urls.add(at("desk" + i + ".office")));
        urls.addAll(urls("new", rowsLeft));
        answersOnlyFromCache = true;
        withResolver(() -> {
            try (Fetcher http = builder.retries(2).build()) {
                Weft.spawnDaemon(() -> {
                    while (!http.isWaitingForNetwork()) {
                        Weft.sleep(Duration.ofMillis(10));
                    }
                    answersOnlyFromCache = false;
                });
                assertThat(http.fetchAll(urls))
                        .hasSameSizeAs(urls)
                        .allMatch(each -> each.error().isEmpty());
                assertThat(http.isWaitingForNetwork()).isFalse();
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"Name or service not known", "nodename nor servname provided, or not known"})
    void deadNameIsGivenUpAfterAFewQuestionsForMadeUpNames(String systemsWords) throws Exception {
        words = systemsWords;
        withResolver(() -> {
            try (Fetcher http = builder.retries(2).build()) {
                assertThat(http.fetchAll(Stream.concat(urls("live", 25).stream(), Stream.of(at("lame.test")))
                                .toList()))
                        .filteredOn(each -> each.error().isPresent())
                        .hasSize(1);
            }
        });
        assertThat(madeUpNames()).hasSizeBetween(2, 6).allMatch(name -> name.matches("weft-\\p{XDigit}{16}\\.test"));
    }

    @Test
    void nameWhoseTriesAllCameBeforeASignOfLifeGetsOneMore() throws Exception {
        withResolver(() -> {
            try (Fetcher http = builder.retries(0).build()) {
                assertThat(http.fetchAll(Stream.concat(urls("live", 100).stream(), Stream.of(at("late.test")))
                                .toList()))
                        .allMatch(each -> each.error().isEmpty());
            }
        });
    }

    @Test
    void listAsksOnlyForTheNamesThatItConnectsTo() throws Exception {
        String proxy = "127.0.0.1:" + server.port();
        withResolver(() -> {
            try (Fetcher proxied = builderWith(Map.of()).proxy(proxy).build();
                    Fetcher http = builder.retries(2).build()) {
                assertThat(proxied.fetchAll(List.of(at("secret.test"))))
                        .allMatch(each -> each.error().isEmpty());
                assertThat(http.map(
                                List.of(at("private.test")),
                                url -> url,
                                url -> http.send(Request.get(url).proxy(proxy)).status()))
                        .containsExactly(200);
                assertThat(http.fetchAll(List.of(at("a.localhost"), at("live.test"))))
                        .allMatch(each -> each.error().isEmpty());
            }
        });
        assertThat(asked).containsExactly("live.test");
    }

    @Test
    void addressThatWasLookedUpAheadIsGuardedToo() throws Exception {
        withResolver(() -> {
            try (Fetcher http = builder.retries(2).build()) {
                assertThat(http.map(List.of(at("live.test")), url -> url, url -> {
                            try {
                                return ""
                                        + http.send(Request.get(url).publicOnly())
                                                .status();
                            } catch (FetchException e) {
                                return e.code().toString();
                            }
                        }))
                        .containsExactly("blocked");
            }
        });
    }

    @Test
    void singleCallIsNotKeptWaitingByTheLookUpsOfLists() throws Exception {
        List<String> urls = urls("stuck", 60);
        withResolver(() -> {
            try (Fetcher http = builder.retries(2).build()) {
                Weft.scope(() -> {
                    for (int i = 0; i < 5; i++) {
                        Weft.spawn(() -> assertThat(http.fetchAll(urls)).hasSize(60));
                    }
                    while (asked.size() < 300) {
                        Weft.sleep(Duration.ofMillis(5));
                    }
                    assertThat(http.get(at("live.test")).status()).isEqualTo(200);
                    unstuck.complete(null);
                });
            } finally {
                unstuck.complete(null);
            }
        });
    }
}
