package weft.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.sim.Programs.PORT;
import static weft.sim.Programs.ask;
import static weft.sim.Programs.echo;
import static weft.sim.Programs.serving;

import java.net.ConnectException;
import java.net.InetAddress;
import java.net.NoRouteToHostException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.junit.jupiter.api.Test;
import weft.Channel;
import weft.DeadlockException;
import weft.Weft;
import weft.net.CooperativeSockets;
import weft.sim.nio.MemoryTransport;
import weft.sim.tcp.Network;
import weft.sim.tcp.Node;
import weft.sim.trace.Trace;

@SuppressWarnings("AddressSelection") // A simulated host has one address.
class NetworkTest {
    @SimulationTest(seeds = 20)
    void bytesArriveWholeAndInOrder(Simulation sim) throws Exception {
        sim.host("echo.test", echo());
        byte[] sent = new byte[1 << 20];
        sim.random().nextBytes(sent);
        try (Socket socket = new Socket("echo.test", PORT)) {
            Weft.spawn(() -> {
                for (int from = 0, size; from < sent.length; from += size) {
                    size = Math.min(sent.length - from, sim.random().nextInt(1, 50_000));
                    socket.getOutputStream().write(sent, from, size);
                }
                socket.shutdownOutput();
            });
            assertThat(socket.getInputStream().readAllBytes()).isEqualTo(sent);
        }
    }

    @Test
    void someSeedsSplitAWrite() throws Exception {
        Set<Boolean> whole = new HashSet<>();
        for (int seed = 0; seed < 30; seed++) {
            Simulation.run(seed, sim -> {
                sim.host("a.test", serving(socket -> socket.getOutputStream().write(new byte[100])));
                try (Socket socket = new Socket("a.test", PORT)) {
                    whole.add(socket.getInputStream().read(new byte[100]) == 100);
                }
            });
        }
        assertThat(whole).containsExactlyInAnyOrder(true, false);
    }

    @SimulationTest
    void writerBlocksOnceTheBuffersAreFull(Simulation sim) throws Exception {
        sim.host("deaf.test", serving(_ -> Weft.sleep(ofHours(2))));
        AtomicInteger written = new AtomicInteger();
        try (Socket socket = new Socket("deaf.test", PORT)) {
            assertThatThrownBy(() -> Weft.timeout(ofHours(1), () -> {
                        for (; written.get() < 1000; written.incrementAndGet()) {
                            socket.getOutputStream().write(new byte[1024]);
                        }
                    }))
                    .isInstanceOf(TimeoutException.class);
        }
        assertThat(written).hasValue(128);
    }

    @SimulationTest
    void writersTakeTurns(Simulation sim) throws Exception {
        int size = 500_000;
        sim.host("echo.test", echo());
        try (Socket socket = new Socket("echo.test", PORT)) {
            for (String letter : List.of("a", "b")) {
                Weft.spawn(
                        () -> socket.getOutputStream().write(letter.repeat(size).getBytes(UTF_8)));
            }
            assertThat(new String(socket.getInputStream().readNBytes(2 * size), UTF_8))
                    .isEqualTo("a".repeat(size) + "b".repeat(size));
        }
    }

    @SimulationTest
    void timeOutsAreVirtualAndExact(Simulation sim) throws Exception {
        sim.host("echo.test", echo());
        try (Socket socket = new Socket("echo.test", PORT)) {
            Duration start = Weft.elapsed();
            Weft.spawnDaemon(() -> {
                socket.setSoTimeout(3_600_000);
                assertThatThrownBy(socket.getInputStream()::read).isInstanceOf(SocketTimeoutException.class);
                assertThat(Weft.elapsed().minus(start)).isEqualTo(ofHours(1));
            });
            Weft.schedule();
            socket.setSoTimeout(60_000); // This reader is behind the other.
            assertThatThrownBy(socket.getInputStream()::read).isInstanceOf(SocketTimeoutException.class);
            assertThat(Weft.elapsed().minus(start)).isEqualTo(ofMinutes(1));
            Weft.sleep(ofHours(1));
            assertThat(sim.now())
                    .isEqualTo(Instant.parse("2025-01-01T01:01:00Z").plus(start));
        }
    }

    @SimulationTest
    void loopThatPollsLetsTimePass(Simulation sim) throws Exception {
        sim.host("echo.test", echo());
        AtomicBoolean answered = new AtomicBoolean();
        Weft.spawn(() -> answered.set(ask("echo.test", "hi").equals("hi")));
        while (!answered.get()) {
            Weft.schedule();
        }
        assertThat(Weft.elapsed()).isBetween(ofMillis(5), ofMillis(100));
    }

    @SimulationTest
    void eachHostHasItsOwnPortsAndLoopback(Simulation sim) throws Exception {
        for (String name : List.of("a.test", "B.test", "203.0.113.9")) {
            sim.host(
                    name,
                    serving(socket -> socket.getOutputStream()
                            .write((name + socket.getInetAddress().getHostName()).getBytes(UTF_8))));
            try (Socket socket = new Socket(name, PORT)) {
                assertThat(socket.getInputStream()).hasContent(name + "main");
            }
        }
        assertThatThrownBy(() -> new Socket("localhost", PORT)).isInstanceOf(ConnectException.class);
    }

    @Test
    void realNetworkIsOutOfReach() throws Exception {
        CooperativeSockets.install();
        try (ServerSocket real = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Socket older = new Socket()) {
            older.setTcpNoDelay(true);
            Simulation.run(1, _ -> {
                assertThatThrownBy(() -> older.connect(real.getLocalSocketAddress()))
                        .isInstanceOf(ConnectException.class);
                assertThatThrownBy(() -> CooperativeSockets.factory().createSocket("127.0.0.1", real.getLocalPort()))
                        .isInstanceOf(ConnectException.class);
                assertThatThrownBy(() -> new Socket("192.0.2.1", 80)).isInstanceOf(NoRouteToHostException.class);
                assertThatThrownBy(() -> InetAddress.getByName("nobody.invalid"))
                        .hasMessage("nobody.invalid: the simulation has no such host");
            });
            real.setSoTimeout(1);
            assertThatThrownBy(real::accept).isInstanceOf(SocketTimeoutException.class);
        }
    }

    @Test
    void namesAreNotRememberedFromOneSimulationToTheNext() throws Exception {
        for (int seed = 0; seed < 2; seed++) {
            Simulation.run(seed, sim -> {
                assertThatThrownBy(() -> InetAddress.getByName("late.test")).isInstanceOf(UnknownHostException.class);
                sim.host("late.test", echo());
                assertThat(ask("late.test", "hi")).isEqualTo("hi");
            });
        }
    }

    @Test
    void socketThatOutlivesItsSimulationFails() throws Exception {
        List<Socket> leaked = new ArrayList<>();
        Simulation.run(1, sim -> {
            sim.host("echo.test", echo());
            leaked.add(new Socket("echo.test", PORT));
        });
        try (Socket socket = leaked.getFirst()) {
            assertThatThrownBy(() -> ask(socket, "hi")).hasMessageContaining("outside the simulation");
            Simulation.run(
                    2, _ -> assertThatThrownBy(() -> ask(socket, "hi")).hasMessageContaining("outside the simulation"));
            assertThatThrownBy(() -> new Socket(socket.getInetAddress(), PORT))
                    .isInstanceOf(NoRouteToHostException.class);
        }
    }

    @Test
    void outsiderCannotTouchASimulationsChannels() throws Exception {
        Trace trace = new Trace(() -> 0);
        Network network = new Network(() -> 0, (_, _) -> {}, new SplittableRandom(1), trace);
        Node host = network.add("a.test");
        AtomicBoolean inside = new AtomicBoolean(true);
        MemoryTransport transport = new MemoryTransport(network, host::life, inside::get, () -> null, _ -> false);
        try (Selector selector = transport.openSelector();
                ServerSocketChannel server = transport.openServerSocketChannel().bind(null)) {
            SocketChannel channel = transport.openSocketChannel();
            channel.connect(server.getLocalAddress());
            long before = trace.fingerprint();
            inside.set(false);
            assertThatThrownBy(() -> channel.write(ByteBuffer.allocate(1)))
                    .hasMessageStartingWith("SocketChannel.write was called from outside");
            assertThatThrownBy(selector.wakeup()::select)
                    .hasMessageStartingWith("Selector.select was called from outside");
            channel.close();
            assertThat(host.connections()).isEqualTo(2);
            assertThat(trace.fingerprint()).isEqualTo(before);
        }
    }

    @SimulationTest
    void unixDomainIsRefusedByName(Simulation sim) {
        assertThatThrownBy(() -> SocketChannel.open(StandardProtocolFamily.UNIX))
                .hasMessageStartingWith("SocketChannel.open(UNIX) cannot be simulated");
        assertThatThrownBy(() -> ServerSocketChannel.open(StandardProtocolFamily.UNIX))
                .hasMessageStartingWith("ServerSocketChannel.open(UNIX) cannot be simulated");
    }

    @Test
    void traceShowsSendsAndArrivalsAndMergesPlainBytes() throws Exception {
        SimulationResult result = Simulation.run(1, sim -> {
            sim.host("sink.test", serving(socket -> socket.getInputStream().readAllBytes()));
            try (Socket socket = new Socket("sink.test", PORT)) {
                socket.getOutputStream().write("hello\n".getBytes(UTF_8));
                Weft.sleep(ofSeconds(1));
                socket.getOutputStream().write(new byte[1_000_000]);
                Weft.sleep(ofSeconds(1));
            }
        });
        assertThat(result.trace())
                .map(line -> line.strip().split("  ", 2)[1])
                .containsExactly(
                        "main  resolves sink.test",
                        "main:32768 > sink.test:7  connects",
                        "sink.test:7 < main:32768  connects",
                        "sink.test:7 > main:32768  accepts",
                        "main:32768 < sink.test:7  accepts",
                        "main:32768 > sink.test:7  hello (6 bytes)",
                        "sink.test:7 < main:32768  hello (6 bytes)",
                        "main:32768 > sink.test:7  1000000 bytes",
                        "sink.test:7 < main:32768  1000000 bytes",
                        "main:32768 > sink.test:7  closes");
    }

    @SimulationTest
    void tlsChecksBothEndsCertificates(Simulation sim) throws Exception {
        sim.host("secure.test", () -> {
            try (var server =
                    (SSLServerSocket) sim.sslContext().getServerSocketFactory().createServerSocket(PORT)) {
                server.setNeedClientAuth(true);
                try (var socket = (SSLSocket) server.accept()) {
                    socket.getOutputStream()
                            .write(socket.getSession()
                                    .getPeerPrincipal()
                                    .getName()
                                    .getBytes(UTF_8));
                }
            }
        });
        try (var socket = (SSLSocket) sim.sslContext().getSocketFactory().createSocket("secure.test", PORT)) {
            var parameters = socket.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            socket.setSSLParameters(parameters);
            assertThat(socket.getInputStream()).hasContent("CN=main");
        }
        sim.httpHost("web.test", exchange -> exchange.reply(200, ""));
        try (var socket = (SSLSocket) SSLSocketFactory.getDefault().createSocket("web.test", 443)) {
            assertThat(socket.getSession().getPeerPrincipal().getName()).isEqualTo("CN=web.test");
        }
    }

    @Test
    void waitThatCanNeverEndIsADeadlock() {
        assertThatThrownBy(() -> Simulation.run(1, sim -> {
                    sim.host("echo.test", echo());
                    sim.partition("echo.test");
                    ask("echo.test", "hi");
                }))
                .isInstanceOf(DeadlockException.class)
                .hasMessageContaining("tasklet 'main' waits on a socket");
    }

    @Test
    void stuckScriptBesideAHeartbeatIsGivenUp() {
        for (boolean limited : List.of(true, false)) {
            assertThatThrownBy(() -> Simulation.run(1, sim -> {
                        if (limited) {
                            sim.timeLimit(ofMinutes(1));
                        }
                        sim.host("heart.test", () -> {
                            while (true) {
                                Weft.sleep(ofSeconds(1));
                            }
                        });
                        new Channel<String>().receive();
                    }))
                    .isInstanceOf(DeadlockException.class)
                    .hasMessageContainingAll(
                            "Still running after " + (limited ? 61 : 1_000_001) + " s", "tasklet 'main' waits on");
        }
    }

    @SimulationTest
    void misuseIsNamed(Simulation sim) {
        sim.host("a.test", echo());
        assertThatThrownBy(() -> sim.partition("b.test"))
                .hasMessage("The simulation has no host 'b.test'. It has [main, a.test]");
        assertThatThrownBy(() -> sim.host("A.test.", echo())).hasMessageContaining("already");
        assertThatThrownBy(() -> sim.crash(Simulation.MAIN)).hasMessageContaining("runs the script");
        for (String name : List.of("", "localhost", "127.0.0.1", "b.test:80", "http://b.test", "1.2.3.999")) {
            assertThatThrownBy(() -> sim.host(name, echo())).hasMessageContaining("cannot be a host");
        }
    }
}
