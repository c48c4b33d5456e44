package weft.bench;

import static java.time.Duration.ofMillis;

import com.sun.management.UnixOperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import weft.Tasklet;
import weft.Weft;
import weft.net.CooperativeSockets;

/** Both ends of every connection are on one hub, which lives from the first reading to the last. */
@Command(name = "connections", description = "8,000 connections at once; then 100,000 that end in every way.")
final class ConnectionsBenchmark implements Callable<Integer> {
    private static final int AT_ONCE = 8000;
    private static final int IN_ALL = 100_000;
    private static final int BATCH = 1000;

    private enum Ending {
        CLOSE,
        RESET,
        KILL,
        LEAK
    }

    private int served;

    @Override
    public Integer call() throws Exception {
        CooperativeSockets.install();
        Weft.run(() -> {
            try (ServerSocket server = new ServerSocket(0, 4096, InetAddress.getLoopbackAddress())) {
                Weft.scope(() -> {
                    Weft.spawnDaemon(() -> serve(server));
                    measure(server);
                });
            }
        });
        return 0;
    }

    private void measure(ServerSocket server) throws Exception {
        churn(server, BATCH); // Loads the classes, and starts what Weft keeps for good.
        report("At the start");
        served = 0;
        holdOpen(server);
        report(String.format(Locale.ROOT, "After %,d at once, %,d round trips", AT_ONCE, served));
        served = 0;
        churn(server, IN_ALL);
        report(String.format(Locale.ROOT, "After %,d more, in every way", served));
    }

    private static void serve(ServerSocket server) throws IOException {
        while (true) {
            Socket peer = server.accept();
            Weft.spawn(() -> {
                try (peer) {
                    peer.getInputStream().transferTo(peer.getOutputStream());
                } catch (SocketException _) {
                    // The client has reset the connection.
                }
            });
        }
    }

    private void holdOpen(ServerSocket server) throws Exception {
        List<Socket> clients = new ArrayList<>();
        for (int i = 0; i < AT_ONCE; i++) {
            clients.add(connect(server));
        }
        report(String.format(Locale.ROOT, "With %,d open", AT_ONCE));
        Weft.scope(() -> clients.forEach(client -> Weft.spawn(() -> roundTrip(client))));
        for (Socket client : clients) {
            client.close();
        }
    }

    private void churn(ServerSocket server, int connections) throws Exception {
        for (int done = 0; done < connections; done += BATCH) {
            Weft.scope(() -> {
                for (int i = 0; i < BATCH / Ending.values().length; i++) {
                    EnumSet.allOf(Ending.class).forEach(ending -> Weft.spawn(() -> end(connect(server), ending)));
                }
            });
            if (done % (10 * BATCH) == 0) {
                System.gc(); // Only the collector closes a leaked socket, the JDK's too.
            }
        }
    }

    private static void end(Socket client, Ending ending) throws IOException {
        switch (ending) {
            case CLOSE -> client.close();
            case RESET -> {
                client.setSoLinger(true, 0);
                client.close();
            }
            case KILL -> {
                Tasklet<?> reader = Weft.spawn(() -> client.getInputStream().read());
                Weft.sleep(ofMillis(1));
                reader.kill();
            }
            case LEAK -> {}
        }
    }

    private Socket connect(ServerSocket server) throws IOException {
        Socket client = new Socket(server.getInetAddress(), server.getLocalPort());
        roundTrip(client);
        return client;
    }

    private void roundTrip(Socket client) throws IOException {
        int value = client.getLocalPort() & 0xFF;
        client.getOutputStream().write(value);
        if (client.getInputStream().read() != value) {
            throw new IOException("Wrong echo");
        }
        served++;
    }

    private static void report(String moment) throws InterruptedException {
        long heap = Heap.settled();
        var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        IO.println(String.format(
                Locale.ROOT,
                "%-44s%,8d descriptors%,10d KiB of heap",
                moment,
                system.getOpenFileDescriptorCount(),
                heap / 1024));
    }
}
