package weft.it.libraries;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import weft.Tasklet;
import weft.Weft;
import weft.net.CooperativeSockets;

/** What every library must come through, from far more tasklets than it has room for. Afterwards it must still work. */
@ParameterizedClass
@EnumSource(Libraries.class)
class LibraryContractTest {
    private static final int TASKLETS = 60;

    /** A circuit breaker rightly opens once 50 of its last 100 calls have been killed. */
    private static final int VICTIMS = 40;

    private static final Duration LONG = Duration.ofSeconds(3);

    @AutoClose
    private final Library library;

    LibraryContractTest(Libraries kind) throws Exception {
        library = kind.open();
    }

    @BeforeAll
    static void install() {
        CooperativeSockets.install();
    }

    /** Were a slot lost, these could not all hold one at once. */
    @AfterEach
    void stillWorksAtFullCapacity() throws Exception {
        CountDownLatch all = new CountDownLatch(library.capacity());
        Weft.run(() -> spawn(
                library.capacity(),
                i -> library.use(echo -> {
                    all.countDown();
                    all.await();
                    assertThat(echo.echo("last" + i, ZERO)).isEqualTo("last" + i);
                })));
    }

    @Test
    void coldStart() throws Exception {
        Weft.run(() -> spawn(TASKLETS, this::assertEchoes));
    }

    @Test
    void everyHolderIsKilledInMidRequestWhileOthersWait() throws Exception {
        Weft.run(() -> {
            List<Tasklet<?>> holders = fill(echo -> echo.echo("stale", LONG));
            spawn(TASKLETS, this::assertEchoes);
            Weft.sleep(ofMillis(20));
            holders.forEach(Tasklet::kill);
        });
    }

    @Test
    void waitersAreKilled() throws Exception {
        Weft.run(() -> {
            CountDownLatch release = new CountDownLatch(1);
            fill(_ -> release.await());
            List<Tasklet<?>> victims = spawn(VICTIMS, this::assertEchoes);
            spawn(TASKLETS, this::assertEchoes);
            Weft.sleep(ofMillis(20));
            victims.forEach(Tasklet::kill);
            Weft.sleep(ofMillis(20));
            release.countDown();
        });
    }

    @Test
    void holdersTimeOutOnAnotherSocketWhileOthersWait() throws Exception {
        try (ServerSocket silent = new ServerSocket(0, 500, InetAddress.getLoopbackAddress())) {
            Weft.run(() -> spawn(TASKLETS, i -> {
                if (i % 2 == 1) {
                    assertEchoes(i);
                    return;
                }
                AtomicBoolean held = new AtomicBoolean();
                Throwable ending = catchThrowable(() -> Weft.timeout(
                        ofMillis(50 + 5L * i),
                        () -> library.use(_ -> {
                            held.set(true);
                            try (Socket other = new Socket(silent.getInetAddress(), silent.getLocalPort())) {
                                other.getInputStream().read();
                            }
                        })));
                // A pool that is cut off while it opens a connection may drop the cause, and say only that it is
                // closed.
                assertThat(ending)
                        .isInstanceOfAny(
                                TimeoutException.class, held.get() ? TimeoutException.class : SQLException.class);
            }));
        }
    }

    private void assertEchoes(int number) throws Exception {
        library.use(echo -> assertThat(echo.echo("word" + number, ZERO)).isEqualTo("word" + number));
    }

    /** Returns when every slot is held. */
    private List<Tasklet<?>> fill(Library.Holder holder) throws InterruptedException {
        CountDownLatch full = new CountDownLatch(library.capacity());
        List<Tasklet<?>> holders = spawn(
                library.capacity(),
                _ -> library.use(echo -> {
                    full.countDown();
                    holder.hold(echo);
                }));
        full.await();
        return holders;
    }

    private interface Numbered {
        void run(int number) throws Exception;
    }

    private static List<Tasklet<?>> spawn(int count, Numbered body) {
        return IntStream.range(0, count)
                .<Tasklet<?>>mapToObj(number -> Weft.spawn(() -> body.run(number)))
                .toList();
    }
}
