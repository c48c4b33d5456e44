package weft.http.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.net.spi.InetAddressResolver;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weft.Weft;
import weft.env.Environment;
import weft.http.connect.OutageDetector.OutagePolicy;
import weft.hub.Fiber;

class UpstreamWatchTest {
    private static final OutagePolicy FOR_EVER_OR_NOT_AT_ALL =
            new OutagePolicy(Duration.ofDays(1), Duration.ofNanos(1), Duration.ofMillis(1));
    private static final int QUESTIONS_IN_OUTAGE = 30;

    private final AtomicInteger failedQuestions = new AtomicInteger();
    private volatile List<String> failing = List.of();

    /** It fails the names in some domains, until it has been asked often enough. */
    private final class Resolver implements Environment, InetAddressResolver {
        @Override
        public Optional<InetAddressResolver> resolver() {
            return Optional.of(this);
        }

        @Override
        public Stream<InetAddress> lookupByName(String host, LookupPolicy policy) throws UnknownHostException {
            boolean fails = failing.stream().anyMatch(host::endsWith)
                    && failedQuestions.incrementAndGet() <= QUESTIONS_IN_OUTAGE;
            throw new UnknownHostException(
                    fails ? "Temporary failure in name resolution" : "Name or service not known");
        }

        @Override
        public String lookupByAddress(byte[] address) throws UnknownHostException {
            throw new UnknownHostException();
        }
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            an outage                        | .com       | .com      | a.com   | false | true
            a VPN that drops                 | .com .corp | .corp     | a.corp  | false | true
            a dead name beside that          | .com .corp | .corp     | a.com   | false | false
            a new domain in an outage        | .corp .com | .com .org | a.org   | false | true
            a domain that is never answered  | .com       | .local    | a.local | true  | false
            many names in an early outage    |            | .com      | a.com   | true  | true
            a machine with no Internet       |            | .com      | a.com   | false | false
            """)
    void nameWaitsLongOnlyForWhatHasWorked(
            String what, String proven, String down, String host, boolean isLikelyOutage, boolean waitsItOut)
            throws Exception {
        Weft.hub().environment(new Resolver()).run(() -> {
            UpstreamWatch watch = new UpstreamWatch(
                    Fiber.current("A test").hub(), () -> Long.MAX_VALUE / 4, FOR_EVER_OR_NOT_AT_ALL, () -> {});
            for (String domain : proven == null ? new String[0] : proven.split(" ", 0)) {
                watch.tryToProve("found" + domain);
                while (!watch.isProven("found" + domain)) {
                    Weft.sleep(Duration.ofMillis(1));
                }
            }
            failing = List.of(down.split(" ", 0));
            watch.ask(host).await(() -> true, () -> isLikelyOutage);
            assertThat(failedQuestions.get() > QUESTIONS_IN_OUTAGE).as(what).isEqualTo(waitsItOut);
            assertThat(watch.recoveries() > 0).isEqualTo(waitsItOut);
        });
    }

    @Test
    void hostsFileTellsWhetherANameServerHasAnswered() {
        assertThat(HostsFile.listsAll(List.of("localhost"))).isTrue();
        assertThat(HostsFile.listsAll(List.of("localhost", "found.test"))).isFalse();
    }
}
