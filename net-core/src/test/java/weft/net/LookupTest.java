package weft.net;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weft.Tasklet;
import weft.Weft;
import weft.net.StandInResolver.Gate;

class LookupTest {
    private static InetAddress lookUp(String name) throws UnknownHostException {
        return InetAddress.getAllByName(name)[0];
    }

    @Test
    void theUsersProviderStillAnswersOnAndOffAHub() throws Exception {
        assertThat(lookUp("plain.test").isLoopbackAddress()).isTrue();
        assertThat(Weft.run(() -> lookUp("hub.test")).isLoopbackAddress()).isTrue();
        assertThatThrownBy(() -> Weft.run(() -> lookUp("nowhere.invalid"))).isInstanceOf(UnknownHostException.class);
    }

    @Test
    void reverseLookUpIsOffloadedToo() throws Exception {
        assertThat(Weft.run(() -> InetAddress.ofLiteral("127.0.0.1").getCanonicalHostName()))
                .isEqualTo("offloaded.test");
    }

    @Test
    void slowLookUpHoldsUpNoOther() throws Exception {
        Gate gate = StandInResolver.holdUp("slow.test");
        List<String> resolved = new ArrayList<>();
        Weft.run(() -> {
            Weft.spawn(() -> resolved.add(lookUp("slow.test").getHostName()));
            gate.reached().await();
            resolved.add(lookUp("quick.test").getHostName());
            gate.opened().countDown();
        });
        assertThat(resolved).containsExactly("quick.test", "slow.test");
    }

    @Test
    void neitherAFloodOfOffloadsNorDeadNamesStarveALookUp() throws Exception {
        List<Gate> dead = IntStream.range(0, 10)
                .mapToObj(i -> StandInResolver.holdUp("dead" + i + ".test"))
                .toList();
        InetAddress found = Weft.run(() -> {
            for (int i = 0; i < 500; i++) {
                String name = "dead" + i % dead.size() + ".test";
                Weft.spawnDaemon(() -> Weft.offload(() -> Thread.sleep(ofHours(1))));
                Weft.spawnDaemon(() -> lookUp(name));
            }
            for (Gate gate : dead) {
                gate.reached().await();
            }
            return lookUp("alive.test");
        });
        dead.forEach(gate -> gate.opened().countDown());
        assertThat(found.isLoopbackAddress()).isTrue();
    }

    @Test
    void killedLookUpThrowsAnIoExceptionAndIsNotCachedAsAFailure() throws Exception {
        Gate gate = StandInResolver.holdUp("killed.test");
        List<Throwable> thrown = new ArrayList<>();
        Weft.run(() -> {
            Tasklet<?> victim = Weft.spawn(() -> {
                try {
                    return lookUp("killed.test");
                } catch (IOException e) {
                    thrown.add(e);
                    throw e;
                }
            });
            gate.reached().await();
            victim.kill();
        });
        gate.opened().countDown();
        assertThat(thrown).singleElement().isInstanceOf(InterruptedIOException.class);
        assertThat(lookUp("killed.test").isLoopbackAddress()).isTrue();
    }
}
