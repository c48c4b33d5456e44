package weft.it;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import weft.Channel;
import weft.Tasklet;
import weft.Weft;
import weft.hub.Fiber;
import weft.net.CooperativeSockets;

/** An unmodified driver under its own pool of {@link #POOL_SIZE}, shared by far more tasklets. */
abstract class PoolContract {
    static final int POOL_SIZE = 10;

    private static final int TASKLETS = 2000;

    /** A connection on loan from the pool. */
    interface Loan extends AutoCloseable {
        /** Has the server send {@code word} back, after a pause on its side. */
        String echo(String word, Duration pause) throws Exception;

        @Override
        void close();
    }

    abstract Loan borrow() throws Exception;

    abstract int onLoan();

    @BeforeAll
    static void install() {
        CooperativeSockets.install();
    }

    private void assertEchoes(String word) throws Exception {
        try (Loan loan = borrow()) {
            assertThat(loan.echo(word, Duration.ZERO)).isEqualTo(word);
        }
    }

    @Test
    void everyTaskletGetsItsOwnReply() throws Exception {
        long events = Weft.run(() -> {
            Weft.scope(() -> IntStream.range(0, TASKLETS).forEach(i -> Weft.spawn(() -> assertEchoes("word" + i))));
            return Fiber.current("The test").hub().socketEvents();
        });
        assertThat(events).isPositive();
    }

    @Test
    void killBetweenRequestAndReplyLeavesNoStaleReplyAndLeaksNoSlot() throws Exception {
        List<Tasklet<?>> victims = new ArrayList<>();
        Weft.run(() -> {
            for (int i = 0; i < TASKLETS; i++) {
                String word = "word" + i;
                if (i % 40 == 0) {
                    victims.add(Weft.spawn(this::sendAndGetKilled));
                } else if (i % 40 == 1) { // Most of these are still waiting for the pool.
                    Weft.spawn(() -> catchThrowable(() -> Weft.timeout(ofMillis(1), () -> assertEchoes(word))));
                } else {
                    Weft.spawn(() -> assertEchoes(word));
                }
            }
        });
        assertThat(victims).hasSize(TASKLETS / 40).noneMatch(Tasklet::isAlive);
        assertThat(onLoan()).isZero();
        assertWholePoolCanBeBorrowed();
    }

    @Test
    void waitersAreServedWhenEveryBorrowerIsKilled() throws Exception {
        Weft.run(() -> {
            CountDownLatch allBorrowed = new CountDownLatch(POOL_SIZE);
            List<Tasklet<String>> victims = Stream.generate(() -> Weft.spawn(() -> {
                        try (Loan loan = borrow()) {
                            allBorrowed.countDown();
                            return loan.echo("stale", Duration.ofSeconds(5));
                        }
                    }))
                    .limit(POOL_SIZE)
                    .toList();
            allBorrowed.await();
            IntStream.range(0, 50).forEach(i -> Weft.spawn(() -> assertEchoes("word" + i)));
            Weft.schedule();
            victims.forEach(Tasklet::kill);
        });
        assertWholePoolCanBeBorrowed();
    }

    private void sendAndGetKilled() throws Exception {
        Channel<Boolean> borrowed = new Channel<>(1);
        Tasklet<String> victim = Weft.spawn(() -> {
            try (Loan loan = borrow()) {
                borrowed.send(true);
                return loan.echo("stale", ofMillis(500));
            }
        });
        borrowed.receive(); // The victim has gone on to send its request, and waits for the reply.
        victim.kill();
        assertThatThrownBy(victim::join).isInstanceOf(CancellationException.class);
    }

    private void assertWholePoolCanBeBorrowed() throws Exception {
        CountDownLatch all = new CountDownLatch(POOL_SIZE);
        Weft.run(() -> IntStream.range(0, POOL_SIZE)
                .forEach(i -> Weft.spawn(() -> {
                    try (Loan loan = borrow()) {
                        all.countDown();
                        all.await();
                        assertThat(loan.echo("last" + i, ofMillis(600))).isEqualTo("last" + i);
                    }
                })));
    }
}
