package weft.http.engine;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.http.testing.ScriptedServer.ok;
import static weft.http.testing.ScriptedServer.reply;

import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.spi.InetAddressResolver;
import java.net.spi.InetAddressResolver.LookupPolicy;
import java.nio.channels.spi.SelectorProvider;
import java.time.Instant;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import weft.Weft;
import weft.env.Environment;
import weft.http.Fetcher;
import weft.http.Trail;
import weft.http.testing.FetcherFixture;
import weft.net.CooperativeSockets;

/** The sockets and the fetcher take everything from their hub's environment. */
class EnvironmentTest extends FetcherFixture {
    private static final Instant EPOCH = Instant.parse("2001-02-03T04:05:06Z");

    private final Set<String> used = ConcurrentHashMap.newKeySet();
    private long skipped;

    private final Environment environment = new Environment() {
        @Override
        public long nanoTime() {
            return System.nanoTime() + skipped;
        }

        @Override
        public long currentTimeMillis() {
            return EPOCH.toEpochMilli();
        }

        @Override
        public RandomGenerator random() {
            used.add("random");
            return new Random(1);
        }

        @Override
        public Optional<InetAddressResolver> resolver() {
            return Optional.of(new LoopbackResolver());
        }

        @Override
        public void offload(Runnable work, Executor pool) {
            used.add("offload");
            pool.execute(work);
        }

        @Override
        public SelectorProvider transport() {
            used.add("transport");
            return SelectorProvider.provider();
        }
    };

    private static final class LoopbackResolver implements InetAddressResolver {
        @Override
        public Stream<InetAddress> lookupByName(String host, LookupPolicy policy) {
            return Stream.of(InetAddress.ofLiteral("127.0.0.1"));
        }

        @Override
        public String lookupByAddress(byte[] address) {
            return "loopback.invalid";
        }
    }

    @Test
    void fetcherRetriesAfterMinutesThatTakeNoTime() throws Exception {
        AtomicInteger visits = new AtomicInteger();
        String url = server.play(visit ->
                        visit.send(visits.incrementAndGet() == 1 ? reply("503 Busy", "", "Retry-After: 290") : ok("")))
                .replace("127.0.0.1", "only-here.invalid");
        try (Fetcher http = builder.retries(1).build()) {
            Trail trail = Weft.hub().environment(environment).run(() -> {
                used.clear();
                Weft.spawnDaemon(() -> {
                    while (!used.contains("random")) {
                        Weft.sleep(ofMillis(1));
                    }
                    skipped += ofSeconds(290).toNanos();
                });
                return http.get(url).trail();
            });
            assertThat(trail.attempts()).isEqualTo(2);
            assertThat(trail.started()).isEqualTo(EPOCH);
            assertThat(trail.elapsed()).isGreaterThan(ofSeconds(290));
        }
        assertThat(used).containsExactlyInAnyOrder("random", "offload", "transport");
    }

    @Test
    void socketTimesOutByTheEnvironmentsClock() throws Exception {
        Weft.hub().environment(environment).run(() -> {
            used.clear();
            try (Socket socket = CooperativeSockets.factory().createSocket("127.0.0.1", server.port())) {
                socket.setSoTimeout(3_600_000);
                Weft.spawn(() -> skipped += ofHours(1).toNanos());
                assertThatThrownBy(socket.getInputStream()::read).isInstanceOf(SocketTimeoutException.class);
            }
        });
        assertThat(used).containsExactly("transport");
    }
}
