package weft;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StackOverflowTest {
    private int callsLeft = 1000;

    /** Calls Weft from each frame on the way back, so that the stack overflows at every step of that call. */
    @SuppressWarnings("InfiniteRecursion") // That is the point.
    private void overflowInto(Weft.Action<?> call) throws Exception {
        try {
            overflowInto(call);
        } finally {
            if (callsLeft-- > 0) {
                call.run();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"nothing", "schedule", "sleep", "send", "spawn", "scope", "timeout", "offload"})
    void everyTaskletUnwinds(String name) {
        Channel<Integer> channel = new Channel<>();
        Weft.Action<?> call = switch (name) {
            case "schedule" -> Weft::schedule;
            case "sleep" -> () -> Weft.sleep(Duration.ZERO);
            case "send" -> () -> channel.send(1);
            case "spawn" -> () -> Weft.spawn(() -> {});
            case "scope" -> () -> Weft.scope(() -> Weft.spawn(() -> {}).join());
            case "timeout" -> () -> Weft.timeout(ofHours(1), Weft::schedule);
            case "offload" -> () -> Weft.offload(() -> {});
            default -> () -> {};
        };
        AtomicInteger unwound = new AtomicInteger();
        assertThatThrownBy(() -> Weft.hub().stallThreshold(ofHours(1)).run(() -> {
                    for (int i = 0; i < 200; i++) {
                        boolean sleeps = i % 2 == 0;
                        Weft.spawn(() -> {
                            try {
                                if (sleeps) {
                                    Weft.sleep(ofHours(1));
                                }
                                channel.forEach(_ -> {});
                            } finally {
                                unwound.incrementAndGet();
                            }
                        });
                    }
                    Weft.schedule();
                    call.run(); // A class whose initialiser overflows stays broken.
                    Weft.spawn(() -> overflowInto(call));
                }))
                .isInstanceOf(StackOverflowError.class);
        assertThat(unwound).hasValue(200);
    }
}
