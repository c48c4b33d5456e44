package weft.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.net.http.HttpClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.LongSupplier;
import javax.management.MBeanServer;
import javax.management.MBeanServerDelegate;
import javax.management.ObjectName;
import javax.management.StandardMBean;
import org.junit.jupiter.api.Test;
import weft.Weft;

/** A search makes thousands of runs, so none may stay in memory. */
class LeftoversTest {
    private static void checkIsCollected(Simulation.Script script) throws Exception {
        List<WeakReference<Object>> kept = new ArrayList<>();
        Simulation.run(1, sim -> {
            kept.add(new WeakReference<>(sim));
            script.run(sim);
            Thread.sleep(1000);
        });
        for (int tries = 0; tries < 100 && !kept.getFirst().refersTo(null); tries++) {
            System.gc();
            Thread.sleep(10);
        }
        assertThat(kept.getFirst().get()).isNull();
    }

    @Test
    void threadsThatWillNotStopAndConditions() throws Exception {
        checkIsCollected(sim -> {
            sim.always("a seed", () -> sim.seed() == 1);
            Thread.ofPlatform().start(() -> {
                while (true) {
                    try {
                        Thread.sleep(100);
                    } catch (Throwable _) {
                        Objects.requireNonNull(sim);
                    }
                }
            });
        });
    }

    @Test
    void clientThatIsLeftToACleaner() throws Exception {
        checkIsCollected(sim -> {
            HttpClient client = HttpClient.newHttpClient();
            sim.always("a client", () -> !client.isTerminated());
        });
    }

    @Test
    void beansAndTheirListeners() throws Exception {
        ObjectName name = new ObjectName("weft.test:type=Leftover");
        checkIsCollected(sim -> {
            MBeanServer server = ManagementFactory.getPlatformMBeanServer();
            server.registerMBean(new StandardMBean(sim::seed, LongSupplier.class), name);
            server.addNotificationListener(MBeanServerDelegate.DELEGATE_NAME, (_, _) -> sim.seed(), null, sim);
        });
        assertThat(ManagementFactory.getPlatformMBeanServer().isRegistered(name))
                .isFalse();
    }

    @Test
    void hookThatCarriesContext() throws Exception {
        checkIsCollected(sim -> {
            var _ = Weft.carryContext(task -> sim.seed() == 1 ? task : () -> {});
        });
    }
}
