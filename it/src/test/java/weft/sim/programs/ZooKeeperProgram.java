package weft.sim.programs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.commons.io.file.PathUtils;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.FourLetterWordMain;
import org.apache.zookeeper.server.quorum.QuorumPeerConfig;
import org.apache.zookeeper.server.quorum.QuorumPeerMain;
import weft.sim.Simulation;

/** Three servers elect a leader, lose it and elect another. No znode that they have acknowledged is lost. */
final class ZooKeeperProgram implements Simulation.Script {
    private static final List<String> SERVERS = List.of("zk1.test", "zk2.test", "zk3.test");

    @Override
    public void run(Simulation sim) throws Exception {
        Path disks = Files.createTempDirectory("zookeeper");
        try {
            for (String server : SERVERS) {
                Path disk = Files.createDirectory(disks.resolve(server));
                Files.writeString(disk.resolve("myid"), String.valueOf(SERVERS.indexOf(server) + 1));
                sim.host(server, () -> serve(disk));
            }
            failOver(sim);
            // Or they would write to the folder while it is deleted.
            SERVERS.forEach(sim::crash);
        } finally {
            PathUtils.deleteDirectory(disks);
        }
    }

    private static void serve(Path disk) throws Exception {
        Properties settings = new Properties();
        // A server that cannot resolve its own name would otherwise fail to bind, and exit.
        settings.load(new StringReader("""
                quorumListenOnAllIPs=true
                clientPort=2181
                initLimit=10
                syncLimit=5
                server.1=zk1.test:2888:3888
                server.2=zk2.test:2888:3888
                server.3=zk3.test:2888:3888
                """));
        settings.setProperty("dataDir", disk.toString());
        QuorumPeerConfig config = new QuorumPeerConfig();
        config.parseProperties(settings);
        new QuorumPeerMain().runFromConfig(config);
    }

    private static void failOver(Simulation sim) throws Exception {
        Client client = new Client();
        String leader = Calls.eventually(sim, () -> leaderAmong(SERVERS));
        sim.log(leader + " leads");
        Calls.eventually(sim, () -> client.writeAndRead("before" + sim.now().toEpochMilli()));

        sim.crash(leader);
        List<String> survivors =
                SERVERS.stream().filter(server -> !server.equals(leader)).toList();
        sim.log(Calls.eventually(sim, () -> leaderAmong(survivors)) + " leads");
        client.checkAcknowledged(sim);

        sim.restart(leader);
        Calls.underChaos(sim, client::writeAndRead);
        client.checkAcknowledged(sim);
    }

    private static String leaderAmong(List<String> servers) throws Exception {
        for (String server : servers) {
            if (FourLetterWordMain.send4LetterWord(server, 2181, "srvr").contains("Mode: leader")) {
                return server;
            }
        }
        throw new IOException("No leader yet");
    }

    private static final class Client {
        private final List<String> acknowledged = new ArrayList<>();
        private ZooKeeper session;

        String writeAndRead(String name) throws Exception {
            byte[] data = Calls.answerTo(name).getBytes(UTF_8);
            session().create("/" + name, data, ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
            acknowledged.add(name);
            return read(name);
        }

        void checkAcknowledged(Simulation sim) throws InterruptedException {
            for (String name : acknowledged) {
                assertThat(Calls.eventually(sim, () -> read(name))).isEqualTo(Calls.answerTo(name));
            }
        }

        private String read(String name) throws Exception {
            return new String(session().getData("/" + name, false, null), UTF_8);
        }

        /** A session that has expired cannot be used again. */
        private ZooKeeper session() throws IOException {
            if (session == null || !session.getState().isAlive()) {
                session = new ZooKeeper(String.join(",", SERVERS), 30_000, _ -> {});
            }
            return session;
        }
    }
}
