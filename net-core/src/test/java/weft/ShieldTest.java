package weft;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ShieldTest {
    private final List<Object> events = new ArrayList<>();

    private void cleanUp() throws Exception {
        Weft.shield(() -> {
            Weft.map(List.of(1, 2, 3), 2, n -> {
                        Weft.sleep(ofMillis(n));
                        return n;
                    })
                    .forEach(events::add);
            Generator.<String, RuntimeException>of(out -> out.accept("last")).forEach(events::add);
        });
    }

    @Test
    void mapBegunWhileItsScopeIsEndingIsCovered() throws Exception {
        Weft.hub().virtualClock().run(() -> {
            Weft.spawnDaemon(() -> {
                try {
                    Weft.sleep(ofHours(1));
                } finally {
                    cleanUp();
                }
            });
            Weft.schedule();
        });
        assertThat(events).containsExactly(1, 2, 3, "last");
    }

    @Test
    void mapUnderWayWhenItsScopeFailsIsCovered() {
        assertThatThrownBy(() -> Weft.hub().virtualClock().run(() -> {
                    Weft.spawn(() -> {
                        throw new IOException("failed");
                    });
                    cleanUp();
                }))
                .hasMessage("failed");
        assertThat(events).containsExactly(1, 2, 3, "last");
    }

    @Test
    void producerThatIsLeftRunningEndsWithTheShield() throws Exception {
        Weft.hub().virtualClock().run(() -> {
            Weft.spawnDaemon(() -> Weft.shield(() -> {
                Generator.of(_ -> {
                    try {
                        Weft.sleep(ofHours(2));
                    } finally {
                        events.add(Weft.elapsed());
                    }
                });
                Weft.sleep(ofHours(1));
            }));
            Weft.schedule();
        });
        assertThat(events).containsExactly(ofHours(1));
    }

    @Test
    void anothersExitIsAFailureWhereverItLands() throws Exception {
        Weft.Action<?> rethrow = () -> {
            throw new TaskletExit();
        };
        for (Weft.Action<?> program : List.<Weft.Action<?>>of(
                rethrow,
                () -> Weft.spawn(rethrow),
                () -> Weft.call(rethrow),
                () -> Generator.of(_ -> rethrow.run()).forEach(events::add),
                () -> Weft.map(List.of(1), 1, _ -> Weft.callable(rethrow).call())
                        .forEach(events::add))) {
            assertThatThrownBy(() -> Weft.run(program)).hasMessageContaining("was not killed");
        }
        try (BackgroundHub hub = Weft.hub().start()) {
            assertThatThrownBy(() -> hub.call(rethrow)).hasMessageContaining("was not killed");
        }
    }
}
