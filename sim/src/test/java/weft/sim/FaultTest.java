package weft.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.sim.Programs.PORT;
import static weft.sim.Programs.ask;
import static weft.sim.Programs.echo;
import static weft.sim.Programs.serving;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import weft.Tasklet;
import weft.Weft;

@SuppressWarnings("AddressSelection") // A simulated host has one address.
class FaultTest {
    private static final String HOST = "echo.test";

    private static Duration timeOf(Weft.Action<?> action) throws Exception {
        Duration start = Weft.elapsed();
        action.run();
        return Weft.elapsed().minus(start);
    }

    @SimulationTest
    void latencyIsPaidEachWay(Simulation sim) throws Exception {
        sim.host(HOST, echo());
        try (Socket socket = new Socket(HOST, PORT)) {
            sim.latency(ofSeconds(1), ofSeconds(1));
            assertThat(timeOf(() -> ask(socket, "x"))).isEqualTo(ofSeconds(2));
            sim.latency(HOST, ofSeconds(3), ofSeconds(4));
            assertThat(timeOf(() -> ask(socket, "x"))).isBetween(ofSeconds(6), ofSeconds(8));
        }
    }

    @SimulationTest(seeds = 3)
    void connectionsShareTheBandwidthEvenly(Simulation sim) throws Exception {
        sim.host(HOST, serving(socket -> socket.getOutputStream().write(new byte[100_000])));
        sim.bandwidth(HOST, 10_000);
        for (int i = 0; i < 3; i++) {
            Weft.spawn(() -> {
                try (Socket socket = new Socket(HOST, PORT)) {
                    socket.setSoTimeout(200);
                    assertThat(socket.getInputStream().readAllBytes()).hasSize(100_000);
                    assertThat(Weft.elapsed()).isBetween(ofSeconds(29), ofSeconds(31));
                }
            });
        }
    }

    @SimulationTest(seeds = 3)
    void partitionIsSilentAndLosesNothing(Simulation sim) throws Exception {
        sim.host(HOST, echo());
        try (Socket socket = new Socket(HOST, PORT);
                Socket second = new Socket()) {
            sim.partition(HOST);
            socket.setSoTimeout(3_600_000);
            assertThatThrownBy(() -> ask(socket, "late")).isInstanceOf(SocketTimeoutException.class);
            assertThatThrownBy(() -> second.connect(socket.getRemoteSocketAddress(), 60_000))
                    .isInstanceOf(SocketTimeoutException.class);
            sim.heal(HOST);
            assertThat(socket.getInputStream().readNBytes(4)).asString(UTF_8).isEqualTo("late");
        }
        Weft.sleep(ofSeconds(1));
        assertThat(sim.connections(HOST) + sim.connections(Simulation.MAIN)).isZero();
    }

    @SimulationTest
    void partitionOfTwoSparesTheRest(Simulation sim) throws Exception {
        sim.host(HOST, echo());
        sim.host(
                "relay.test",
                serving(socket -> socket.getOutputStream().write(ask(HOST, "x").getBytes(UTF_8))));
        sim.partition("relay.test", HOST);
        assertThat(ask(HOST, "direct")).isEqualTo("direct");
        try (Socket socket = new Socket("relay.test", PORT)) {
            socket.setSoTimeout(60_000);
            assertThatThrownBy(socket.getInputStream()::read).isInstanceOf(SocketTimeoutException.class);
            sim.heal(HOST, "relay.test");
            assertThat(socket.getInputStream()).hasContent("x");
        }
    }

    @SimulationTest
    void resetBreaksConnectionsAndRefusalStopsNewOnes(Simulation sim) throws Exception {
        sim.host(HOST, echo());
        try (Socket socket = new Socket(HOST, PORT)) {
            sim.refuse(HOST);
            assertThatThrownBy(() -> ask(HOST, "x"))
                    .isInstanceOf(ConnectException.class)
                    .hasMessage("Connection refused");
            assertThat(ask(socket, "old")).isEqualTo("old");
            socket.getOutputStream().write(1);
            sim.reset(HOST);
            assertThatThrownBy(socket.getInputStream()::read).hasMessage("Connection reset");
        }
        sim.heal(HOST);
        assertThat(ask(HOST, "new")).isEqualTo("new");
    }

    @SimulationTest(seeds = 3)
    void crashedHostSendsNothingMoreAndRestartsAfresh(Simulation sim) throws Exception {
        List<String> events = new ArrayList<>();
        Weft.scope(() -> sim.host(HOST, () -> {
            events.add("start");
            try (ServerSocket server = new ServerSocket(PORT);
                    Socket socket = server.accept()) {
                try {
                    socket.getInputStream().transferTo(socket.getOutputStream());
                } finally {
                    events.add("unwind");
                    socket.getOutputStream().write('!');
                }
            }
        }));
        try (Socket socket = new Socket(HOST, PORT)) {
            assertThat(ask(socket, "up")).isEqualTo("up");
            sim.crash(HOST);
            assertThatThrownBy(socket.getInputStream()::read).hasMessage("Connection reset");
        }
        assertThatThrownBy(() -> ask(HOST, "x")).isInstanceOf(ConnectException.class);
        sim.restart(HOST);
        try (Socket socket = new Socket(HOST, PORT)) {
            assertThat(ask(socket, "again")).isEqualTo("again");
            assertThat(events).containsExactly("start", "unwind", "start");
        }
    }

    @SimulationTest
    void hostCanRestartItself(Simulation sim) throws Exception {
        AtomicInteger visits = new AtomicInteger();
        sim.host(HOST, serving(socket -> {
            if (visits.incrementAndGet() == 1) {
                sim.restart(HOST);
            }
            socket.getInputStream().transferTo(socket.getOutputStream());
        }));
        assertThatThrownBy(() -> ask(HOST, "x")).isInstanceOf(SocketException.class);
        assertThat(ask(HOST, "x")).isEqualTo("x");
    }

    @SimulationTest
    void acceptLoopThatSwallowsEveryFailureStillStops(Simulation sim) throws Exception {
        sim.host(HOST, () -> {
            try (ServerSocket server = new ServerSocket(PORT)) {
                while (true) {
                    try (Socket socket = server.accept()) {
                        socket.getInputStream().transferTo(socket.getOutputStream());
                    } catch (IOException _) {
                        // On to the next.
                    }
                }
            }
        });
        sim.restart(HOST); // While it accepts
        try (Socket socket = new Socket(HOST, PORT)) {
            assertThat(ask(socket, "x")).isEqualTo("x");
            sim.restart(HOST); // While it reads
        }
        assertThat(ask(HOST, "y")).isEqualTo("y");
    }

    @SimulationTest(seeds = 20)
    void chaosDoesNotUndoWhatIsDoneByHandMeanwhile(Simulation sim) throws Exception {
        sim.host(HOST, echo());
        Tasklet<?> chaos = sim.chaos(ofMinutes(1), Fault.CRASH, Fault.FAILING_DNS);
        Weft.sleep(ofSeconds(30));
        sim.crash(HOST);
        sim.failDns(HOST);
        chaos.join();
        assertThatThrownBy(() -> ask(HOST, "x")).isInstanceOf(UnknownHostException.class);
        sim.heal(HOST);
        assertThatThrownBy(() -> ask(HOST, "x")).isInstanceOf(ConnectException.class);
    }

    @SimulationTest
    void lookUpsAreSlowOrFail(Simulation sim) throws Exception {
        sim.host(HOST, echo());
        sim.slowDns(HOST, ofMinutes(1));
        assertThat(timeOf(() -> ask(HOST, "x"))).isBetween(ofSeconds(60), ofSeconds(61));
        sim.failDns(HOST);
        assertThatThrownBy(() -> ask(HOST, "x")).isInstanceOf(UnknownHostException.class);
        sim.heal(HOST);
        assertThat(timeOf(() -> ask(HOST, "x"))).isLessThan(ofSeconds(1));
    }

    @SimulationTest
    void threadsLookUpIsSlowTooAndKeepsItsInterrupt(Simulation sim) throws Exception {
        sim.host(HOST, echo());
        sim.slowDns(HOST, ofMinutes(1));
        FutureTask<Boolean> lookUp = new FutureTask<>(() -> {
            Thread.currentThread().interrupt();
            return InetAddress.getByName(HOST).getHostName().equals(HOST) && Thread.interrupted();
        });
        assertThat(timeOf(Thread.ofPlatform().start(lookUp)::join)).isBetween(ofSeconds(60), ofSeconds(61));
        assertThat(lookUp.get()).isTrue();
    }

    @SimulationTest
    void hostIsReachableUnlessCutOff(Simulation sim) throws Exception {
        sim.host(HOST, echo());
        InetAddress address = InetAddress.getByName(HOST);
        assertThat(address.isReachable(1000)).isTrue();
        sim.partition(HOST);
        assertThat(timeOf(() -> assertThat(address.isReachable(60_000)).isFalse()))
                .isEqualTo(ofMinutes(1));
    }

    @SimulationTest
    void channelsConnectTimesOutAndCloses(Simulation sim) throws Exception {
        sim.host(HOST, echo());
        sim.partition(HOST);
        try (SocketChannel channel = SocketChannel.open()) {
            assertThatThrownBy(() -> channel.socket().connect(new InetSocketAddress(HOST, PORT), 60_000))
                    .isInstanceOf(SocketTimeoutException.class);
            assertThat(channel.isOpen()).isFalse();
        }
    }

    @Test
    void chaosBringsEveryFaultAndThenMendsAll() throws Exception {
        List<String> lines = new ArrayList<>();
        for (int seed = 0; seed < 20; seed++) {
            lines.addAll(Simulation.run(seed, sim -> {
                        sim.host(HOST, echo());
                        sim.chaos(ofMinutes(1)).join();
                        assertThat(Weft.elapsed()).isEqualTo(ofMinutes(1));
                        assertThat(timeOf(() -> ask(HOST, "x".repeat(10_000)))).isLessThan(ofMillis(60));
                    })
                    .trace());
        }
        assertThat(String.join("\n", lines))
                .contains(
                        "ms away",
                        "bytes a second",
                        "is cut off",
                        "connections reset",
                        "refuses connections",
                        "crashes",
                        "restarts",
                        "slow to resolve",
                        "not in the DNS",
                        "of its datagrams");
    }

    @Test
    void chaosKeepsToItsKindsAndLeavesFaultsByHandAlone() throws Exception {
        SimulationResult result = Simulation.run(1, sim -> {
            sim.host(HOST, echo());
            sim.refuse(HOST);
            for (int i = 0; i < 5; i++) {
                sim.chaos(ofMinutes(1), Fault.REFUSAL, Fault.RESET).join();
            }
        });
        assertThat(result.trace().subList(1, result.trace().size()))
                .isNotEmpty()
                .allMatch(line -> line.endsWith("reset"));
    }
}
