package weft.http.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.net.spi.InetAddressResolver;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weft.Weft;
import weft.env.Environment;
import weft.http.connect.OutageDetector.OutagePolicy;
import weft.hub.Fiber;
import weft.hub.Hub;

class ResolverWatchTest {
    private static final OutagePolicy FOR_EVER_OR_NOT_AT_ALL =
            new OutagePolicy(Duration.ofDays(1), Duration.ofNanos(1), Duration.ofMillis(1));
    private static final int QUESTIONS_IN_OUTAGE = 20;

    private final AtomicInteger madeUpNames = new AtomicInteger();

    private volatile boolean isUpstreamDown;

    /** It answers known names throughout, and others while its upstream is there. */
    private final class Cache implements Environment, InetAddressResolver {
        @Override
        public Optional<InetAddressResolver> resolver() {
            return Optional.of(this);
        }

        @Override
        public Stream<InetAddress> lookupByName(String host, LookupPolicy policy) throws UnknownHostException {
            if (!host.startsWith("weft-")) {
                return Stream.of(InetAddress.getLoopbackAddress());
            }
            throw new UnknownHostException(
                    !isUpstreamDown || madeUpNames.incrementAndGet() > QUESTIONS_IN_OUTAGE
                            ? host + ": Name or service not known"
                            : host + ": Temporary failure in name resolution");
        }

        @Override
        public String lookupByAddress(byte[] address) throws UnknownHostException {
            throw new UnknownHostException();
        }
    }

    @ParameterizedTest(name = "{1} {0} found, upstream at first: {2}, {3} waiting")
    @CsvSource({
        "found%d.test, 20, true,   1, true",
        "found%d.test, 20, false, 20, true",
        "found%d.test,  1, false, 20, true",
        "found%d.test, 20, false, 19, false",
        "localhost,     1, false, 20, false"
    })
    void waitsLongBehindACacheOnlyForWhatHasWorked(
            String name, int found, boolean hadUpstream, int waiting, boolean waitsItOut) throws Exception {
        isUpstreamDown = !hadUpstream;
        Weft.hub().environment(new Cache()).run(() -> {
            Hub hub = Fiber.current("A test").hub();
            TopLevelDomains domains = new TopLevelDomains();
            ResolverWatch watch = new ResolverWatch(
                    hub, domains, new LookupWindow(hub.ioTimers(), () -> {}), FOR_EVER_OR_NOT_AT_ALL, () -> {});
            IntStream.range(0, found).forEach(i -> watch.answered(name.formatted(i), true));
            while (hadUpstream && !domains.hasAnsweredForMadeUpName(".test")) {
                Weft.sleep(Duration.ofMillis(1));
            }
            isUpstreamDown = true;
            IntStream.range(0, waiting).forEach(i -> watch.suspect("new" + i + ".test"));
            watch.awaitSignOfLife();
            assertThat(madeUpNames.get() > QUESTIONS_IN_OUTAGE).isEqualTo(waitsItOut);
            assertThat(watch.isPaused()).isFalse();
            IntStream.range(0, waiting).forEach(i -> watch.forget("new" + i + ".test"));
        });
    }
}
