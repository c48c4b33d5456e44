package weft.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.sim.NioContract.bytes;
import static weft.sim.NioContract.read;
import static weft.sim.NioContract.text;
import static weft.sim.Programs.PORT;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.MulticastSocket;
import java.net.PortUnreachableException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import weft.Weft;

/** UDP between hosts, and the DNS that is spoken over it. */
@SuppressWarnings("AddressSelection") // A simulated host has one address.
class DatagramFaultTest {
    private static final String HOST = "udp.test";
    private static final int TYPE_A = 1;
    private static final int TYPE_AAAA = 28;

    private final List<Integer> received = new ArrayList<>();

    private DatagramChannel startCollector(Simulation sim) throws IOException {
        sim.host(HOST, () -> {
            try (DatagramChannel channel = DatagramChannel.open().bind(new InetSocketAddress(PORT))) {
                while (true) {
                    ByteBuffer into = ByteBuffer.allocate(10);
                    channel.receive(into);
                    received.add(Integer.valueOf(text(into)));
                }
            }
        });
        return DatagramChannel.open().connect(new InetSocketAddress(HOST, PORT));
    }

    private List<Integer> arrivalsOf(int count, DatagramChannel channel) throws IOException {
        received.clear();
        for (int i = 0; i < count; i++) {
            channel.write(bytes(Integer.toString(i)));
        }
        Weft.sleep(ofSeconds(1));
        return received;
    }

    /** Returns the address in the answer, or else its code. */
    private static String resolve(String server, String name, int type) throws IOException {
        ByteBuffer query =
                ByteBuffer.allocate(100).putInt(0x1234_0100).putInt(0x0001_0000).putInt(0);
        for (String label : name.split("\\.", -1)) {
            query.put((byte) label.length()).put(label.getBytes(UTF_8));
        }
        query.put((byte) 0).putShort((short) type).putShort((short) 1);
        SocketAddress address = new InetSocketAddress(server, 53);
        try (DatagramSocket socket = new DatagramSocket()) {
            socket.send(new DatagramPacket(query.array(), query.position(), address));
            DatagramPacket packet = new DatagramPacket(new byte[512], 512);
            socket.receive(packet);
            ByteBuffer answer = ByteBuffer.wrap(packet.getData());
            assertThat(packet.getSocketAddress()).isEqualTo(address);
            assertThat(answer.getShort(0)).isEqualTo((short) 0x1234);
            byte[] last = Arrays.copyOfRange(packet.getData(), packet.getLength() - 4, packet.getLength());
            return answer.getShort(6) == 0
                    ? "code " + (answer.get(3) & 15)
                    : InetAddress.getByAddress(last).getHostAddress();
        }
    }

    @SimulationTest(seeds = 3)
    void datagramsOvertakeEachOtherAndAFewAreLost(Simulation sim) throws Exception {
        try (DatagramChannel channel = startCollector(sim)) {
            assertThat(arrivalsOf(2000, channel)).hasSizeBetween(1950, 1999).doesNotHaveDuplicates();
            assertThat(received).isNotEqualTo(received.stream().sorted().toList());
        }
    }

    @SimulationTest
    void partitionDropsDatagramsForGood(Simulation sim) throws Exception {
        try (DatagramChannel channel = startCollector(sim)) {
            channel.write(bytes("-1"));
            sim.partition(HOST);
            assertThat(arrivalsOf(10, channel)).isEmpty();
            sim.heal(HOST);
            assertThat(arrivalsOf(2, channel)).isNotEmpty().isSubsetOf(0, 1);
        }
    }

    @SimulationTest
    void crashFreesThePort(Simulation sim) throws Exception {
        try (DatagramChannel channel = startCollector(sim)) {
            sim.crash(HOST);
            assertThat(arrivalsOf(5, channel)).isEmpty();
            assertThatThrownBy(() -> read(channel)).isInstanceOf(PortUnreachableException.class);
            sim.restart(HOST);
            Weft.sleep(ofSeconds(1));
            assertThat(arrivalsOf(5, channel)).isNotEmpty();
        }
    }

    @Test
    void chaosLosesManyAndThenFewAgain() throws Exception {
        List<Integer> counts = new ArrayList<>();
        Simulation.run(1, sim -> {
            try (DatagramChannel channel = startCollector(sim)) {
                sim.chaos(ofMinutes(1), Fault.DATAGRAM_LOSS);
                for (int second = 0; second < 62; second++) {
                    counts.add(arrivalsOf(100, channel).size());
                }
            }
        });
        assertThat(counts).anyMatch(count -> count < 90);
        assertThat(counts.getLast()).isGreaterThan(90);
    }

    @Test
    void traceShowsTheOrderOfArrivalAndEachLoss() throws Exception {
        List<String> trace = Simulation.run(1, sim -> {
                    try (DatagramChannel channel = startCollector(sim)) {
                        arrivalsOf(500, channel);
                    }
                })
                .trace();
        assertThat(trace.stream()
                        .filter(line -> line.contains("udp.test:7 < main:32768  datagram"))
                        .map(line -> Integer.valueOf(line.replaceAll(".*: (\\d+) .*", "$1"))))
                .containsExactlyElementsOf(received);
        assertThat(trace).filteredOn(line -> line.contains("never gets")).hasSize(500 - received.size());
    }

    @SimulationTest
    void multicastIsRefusedByName(Simulation sim) throws Exception {
        assertThatThrownBy(MulticastSocket::new).hasMessageStartingWith("new MulticastSocket cannot be simulated");
        try (DatagramChannel channel = DatagramChannel.open()) {
            for (String group : List.of("224.0.0.1", "255.255.255.255")) {
                assertThatThrownBy(() -> channel.send(bytes("a"), new InetSocketAddress(group, PORT)))
                        .hasMessageStartingWith("DatagramChannel.send to " + group + " cannot be simulated");
            }
        }
    }

    @SimulationTest
    void queryIsAnsweredFromTheHostsNamesAndFaults(Simulation sim) throws Exception {
        sim.host(HOST, Programs.echo());
        assertThat(resolve("127.0.0.53", "UDP.test", TYPE_A))
                .isEqualTo(InetAddress.getByName(HOST).getHostAddress());
        assertThat(resolve("127.0.0.53", HOST, TYPE_AAAA)).isEqualTo("code 0");
        assertThat(resolve("127.0.0.53", "nobody.test", TYPE_A)).isEqualTo("code 3");
        sim.slowDns(HOST, ofMinutes(1));
        sim.failDns(HOST);
        Duration start = Weft.elapsed();
        assertThat(resolve("127.0.0.53", HOST, TYPE_A)).isEqualTo("code 3");
        assertThat(Weft.elapsed().minus(start)).isBetween(ofSeconds(60), ofSeconds(61));
    }

    @Test
    void traceDoesNotDependOnTheMachinesNameServer() throws Exception {
        List<Long> fingerprints = new ArrayList<>();
        for (String server : List.of("127.0.0.53", "192.0.2.53")) {
            fingerprints.add(Simulation.run(1, sim -> {
                        sim.host(HOST, Programs.echo());
                        if (server.startsWith("192")) {
                            resolve(server, HOST + ".search.test", TYPE_A);
                            resolve(server, HOST, TYPE_AAAA);
                        }
                        resolve(server, HOST, TYPE_A);
                    })
                    .fingerprint());
        }
        assertThat(fingerprints.getFirst()).isEqualTo(fingerprints.getLast());
    }
}
