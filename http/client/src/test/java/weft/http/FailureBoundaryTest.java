package weft.http;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import weft.Weft;
import weft.http.testing.FetcherFixture;

class FailureBoundaryTest extends FetcherFixture {
    private static final class FullDisk extends RuntimeException implements FailureBoundary.EndsTheRun {
        private static final long serialVersionUID = 1;
    }

    @Test
    void whateverOneUrlThrowsIsItsOwnError() throws Exception {
        builder.step((call, rest) -> switch (call.url().substring(call.url().lastIndexOf('/'))) {
            case "/deep" -> throw new StackOverflowError();
            case "/big" -> throw new OutOfMemoryError();
            case "/bug" -> throw new IllegalArgumentException("hunter2");
            default -> rest.send(call);
        });
        List<String> endings = new ArrayList<>();
        withFetcher(http -> {
            for (Fetched each : http.fetchAll(
                    List.of(server.url("/deep"), server.url("/big"), server.url("/bug"), server.url("/fine")))) {
                each.error().ifPresent(error -> {
                    assertThat(error.trail().url()).isEqualTo(each.url());
                    assertThat(error).hasMessageNotContaining("hunter2");
                });
                endings.add(each.error().map(error -> error.code().toString()).orElse("fine"));
            }
        });
        assertThat(endings).containsExactlyInAnyOrder("internal", "too_large", "internal", "fine");
    }

    @Test
    void killAndWhatEndsTheRunPass() {
        assertThatThrownBy(() -> FailureBoundary.contain("", () -> {
                    throw new FullDisk();
                }))
                .isInstanceOf(FullDisk.class);
        assertThatThrownBy(() -> Weft.run(() -> Weft.timeout(
                        ofMillis(1), () -> FailureBoundary.contain("", FailureBoundaryTest::waitOutsideWeft))))
                .isInstanceOf(TimeoutException.class);
    }

    private static boolean waitOutsideWeft() {
        try {
            new Semaphore(0).acquire();
            return true;
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
