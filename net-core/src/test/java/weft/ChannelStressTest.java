package weft;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tasklets send and receive in every way, while time-outs, kills, raised exceptions and pauses hit them at random. */
class ChannelStressTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 16})
    void nothingIsLostOrRepeated(int capacity) throws Exception {
        for (int seed = 0; seed < 20; seed++) {
            Storm storm = new Storm(capacity, seed).run();
            assertThat(storm.sent).hasSizeGreaterThan(100);
            assertThat(storm.received.stream().sorted().toList())
                    .as("seed %d", seed)
                    .isEqualTo(storm.sent.stream().sorted().toList());
        }
    }

    @Test
    void virtualClockGivesTheSameTraceEveryRun() throws Exception {
        List<Integer> first = new Storm(1, 7).run().received;
        for (int i = 0; i < 5; i++) {
            assertThat(new Storm(1, 7).run().received).isEqualTo(first);
        }
    }

    private static final class Storm {
        private final Random random;
        private final List<Channel<Integer>> channels = new ArrayList<>();
        private final List<Integer> sent = new ArrayList<>();
        private final List<Integer> received = new ArrayList<>();
        private final RuntimeException raised = new RuntimeException("raised", null, false, false) {};
        private int nextValue;

        Storm(int capacity, int seed) {
            random = new Random(seed);
            for (Channel.Preference preference : Channel.Preference.values()) {
                channels.add(new Channel<Integer>(capacity).prefer(preference));
            }
        }

        Storm run() throws Exception {
            Weft.hub().virtualClock().run(() -> {
                Weft.scope(this::harass);
                channels.forEach(Channel::close);
                channels.forEach(channel -> channel.forEach(received::add));
            });
            return this;
        }

        private void harass() {
            List<Tasklet<?>> workers = new ArrayList<>();
            for (int round = 0; round < 300; round++) {
                while (workers.size() < 8) {
                    workers.add(Weft.spawnDaemon(this::work));
                }
                pause();
                Tasklet<?> victim = workers.get(random.nextInt(workers.size()));
                switch (random.nextInt(4)) {
                    case 0 -> victim.pause();
                    case 1 -> victim.resume();
                    case 2 -> raiseIfStarted(victim);
                    default -> {
                        victim.kill();
                        workers.remove(victim);
                    }
                }
            }
        }

        private void raiseIfStarted(Tasklet<?> victim) {
            if (victim.runCount() > 0) {
                victim.raise(raised);
            }
        }

        private void work() {
            while (true) {
                try {
                    Weft.timeout(moment(), this::step);
                    pause();
                } catch (TimeoutException | RuntimeException e) {
                    assertThat(e instanceof TimeoutException || e.equals(raised))
                            .as("%s", e)
                            .isTrue();
                }
            }
        }

        private void step() {
            int value = nextValue++;
            switch (random.nextInt(5)) {
                case 0, 1 -> {
                    channel().send(value);
                    sent.add(value);
                }
                case 2 -> received.add(channel().receive());
                case 3 -> received.addAll(channel().receiveBatch(3, moment()));
                default ->
                    new Select<Boolean>()
                            .receive(channel(), received::add)
                            .send(channel(), value, () -> sent.add(value))
                            .receive(channel(), received::add)
                            .timeout(moment(), () -> false)
                            .await();
            }
        }

        private void pause() {
            if (random.nextBoolean()) {
                Weft.schedule();
            } else {
                Weft.sleep(moment());
            }
        }

        private Channel<Integer> channel() {
            return channels.get(random.nextInt(channels.size()));
        }

        /** So few values that timers often fall due together. */
        private Duration moment() {
            return Duration.ofSeconds(random.nextInt(4));
        }
    }
}
