package weft.bench;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weft.Weft;
import weft.net.CooperativeSockets;

/** The same blocking code on each kind of socket and thread. Both ends of every connection are in this process. */
enum SocketContestant {
    WEFT_TASKLETS("Weft, tasklets"),
    STOCK_VIRTUAL("JDK, virtual threads"),
    WEFT_PLATFORM("Weft, platform threads"),
    STOCK_PLATFORM("JDK, platform threads");

    private static final int MESSAGE_SIZE = 64;
    private static final int BLOCK_SIZE = 64 * 1024;

    private final String label;

    SocketContestant(String label) {
        this.label = label;
    }

    static void main(String[] args) throws Exception {
        Meter meter = Meter.start();
        SocketContestant contestant = valueOf(args[0]);
        if (contestant == WEFT_TASKLETS || contestant == WEFT_PLATFORM) {
            CooperativeSockets.install();
        }
        List<Runnable> loops = new ArrayList<>();
        try (ServerSocket server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            for (int i = Integer.parseInt(args[2]); i > 0; i--) {
                Socket client = new Socket(server.getInetAddress(), server.getLocalPort());
                Socket peer = server.accept();
                loops.addAll(args[1].equals("echo") ? echo(client, peer, meter) : bulk(client, peer, meter));
            }
        }
        switch (contestant) {
            case WEFT_TASKLETS -> Weft.run(() -> loops.forEach(loop -> Weft.spawn(loop::run)));
            case STOCK_VIRTUAL -> loops.forEach(Thread::startVirtualThread);
            case WEFT_PLATFORM, STOCK_PLATFORM -> loops.forEach(Thread.ofPlatform()::start);
        }
    }

    private static List<Runnable> echo(Socket client, Socket peer, Meter meter) throws IOException {
        InputStream replies = client.getInputStream();
        OutputStream requests = client.getOutputStream();
        byte[] sent = new byte[MESSAGE_SIZE];
        byte[] received = new byte[8192];
        Weft.Action<IOException> roundTrip = () -> {
            sent[0]++;
            requests.write(sent);
            if (!Arrays.equals(received, 0, replies.read(received), sent, 0, sent.length)) {
                throw new IOException("Wrong echo");
            }
        };
        return List.of(
                () -> meter.repeat(roundTrip),
                () -> Meter.repeatUncounted(() -> peer.getInputStream().transferTo(peer.getOutputStream())));
    }

    private static List<Runnable> bulk(Socket client, Socket peer, Meter meter) throws IOException {
        InputStream in = peer.getInputStream();
        OutputStream out = client.getOutputStream();
        byte[] sent = new byte[BLOCK_SIZE];
        byte[] received = new byte[BLOCK_SIZE];
        Weft.Action<IOException> readMebibyte = () -> {
            for (int block = 0; block < (1 << 20) / BLOCK_SIZE; block++) {
                if (in.readNBytes(received, 0, BLOCK_SIZE) < BLOCK_SIZE) {
                    throw new EOFException();
                }
            }
        };
        return List.of(() -> meter.repeat(readMebibyte), () -> Meter.repeatUncounted(() -> out.write(sent)));
    }

    @Override
    public String toString() {
        return label;
    }
}
