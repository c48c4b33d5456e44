package weft.http.connect;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import weft.Weft;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.call.Attempt;
import weft.http.call.Caller;
import weft.http.call.Fetch;
import weft.http.call.RealCall;
import weft.http.call.RealRequest;
import weft.http.call.RetryCount;
import weft.http.call.TimeBudget;
import weft.http.call.TrailRecorder;
import weft.http.memory.CallerMemory;
import weft.http.memory.MemoryBudget;
import weft.http.url.Url;

class OutageDetectorTest {
    @Test
    void outageThatLastsIsGivenUpOnOnce() throws Exception {
        AtomicInteger probes = new AtomicInteger();
        OutageDetector outages = new OutageDetector(
                _ -> probes.incrementAndGet() < 0,
                new OutageDetector.OutagePolicy(ofHours(1), ofMillis(1), ofMillis(5)));
        Weft.run(() -> {
            for (int i = 0; i < 100; i++) {
                String url = "http://dead" + i + ".invalid/";
                RealCall call = new RealCall(
                        new RealRequest("GET", url),
                        Url.parse(url),
                        RealCall.Guards.NONE,
                        new Fetch(
                                Caller.current(),
                                null,
                                null,
                                new TrailRecorder(),
                                new RetryCount(),
                                null,
                                null,
                                null,
                                false),
                        new Attempt(new TimeBudget(ofHours(1))));
                ConnectionPool.Opener<String> dead = () -> {
                    throw new FetchException(Code.DNS, "dead");
                };
                call.caller()
                        .workOnListItem(new CallerMemory(MemoryBudget.heap().newAccount()), _ -> {});
                assertThatThrownBy(() -> outages.outlast(call, dead)).hasMessage("dead");
            }
        });
        assertThat(probes.get()).isLessThanOrEqualTo(1);
    }
}
