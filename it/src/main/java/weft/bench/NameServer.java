package weft.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * A slow and lossy resolver on 127.0.0.1, port 53. A name's first word is its fate: {@code live} leads to loopback, {@code gone}
 * does not exist, and {@code silent} is never answered.
 */
final class NameServer implements AutoCloseable {
    private static final int HEADER = 12;
    private static final short TYPE_A = 1;
    private static final int RECURSIVE_ANSWER = 0x8180;
    private static final int SERVER_FAILURE = 2;
    private static final int NO_SUCH_NAME = 3;

    /** For the question's name: an internet address, valid for a minute. */
    private static final byte[] LOOPBACK_RECORD = {(byte) 0xc0, HEADER, 0, 1, 0, 1, 0, 0, 0, 60, 0, 4, 127, 0, 0, 1};

    private final DatagramChannel socket = DatagramChannel.open();
    private final ScheduledExecutorService answers = Executors.newSingleThreadScheduledExecutor();
    private final Random random = new Random(1);
    private final long start = System.nanoTime();
    private final int perSecond;
    private final int outageSeconds;

    /** It ignores the queries over {@code perSecond}. An outage, in which every query fails, begins after three seconds. */
    NameServer(int perSecond, int outageSeconds) throws IOException {
        this.perSecond = perSecond;
        this.outageSeconds = outageSeconds;
        socket.setOption(StandardSocketOptions.SO_RCVBUF, 1 << 22);
        socket.bind(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 53));
        Thread.ofPlatform().daemon().start(this::serve);
    }

    @Override
    public void close() throws IOException {
        socket.close();
        answers.shutdownNow();
    }

    private void serve() {
        long second = 0;
        int inThatSecond = 0;
        try {
            while (true) {
                ByteBuffer message = ByteBuffer.allocate(512);
                SocketAddress client = socket.receive(message);
                long now = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start);
                inThatSecond = now == second ? inThatSecond + 1 : 1;
                second = now;
                String word =
                        new String(message.array(), HEADER + 1, message.get(HEADER), US_ASCII).toLowerCase(Locale.ROOT);
                if (inThatSecond <= perSecond && !word.equals("silent") && random.nextInt(50) > 0) {
                    boolean fails = (now >= 3 && now < 3 + outageSeconds) || random.nextInt(100) == 0;
                    turnIntoAnswer(message, fails ? SERVER_FAILURE : word.equals("gone") ? NO_SUCH_NAME : 0);
                    var _ = answers.schedule(
                            () -> socket.send(message, client), random.nextInt(50, 300), TimeUnit.MILLISECONDS);
                }
            }
        } catch (IOException _) {
            // It has been closed.
        }
    }

    /** A query without extensions ends in its type and its class. */
    private static void turnIntoAnswer(ByteBuffer query, int code) {
        query.putShort(2, (short) (RECURSIVE_ANSWER | code));
        if (code == 0 && query.getShort(query.position() - 4) == TYPE_A) {
            query.putShort(6, (short) 1).put(LOOPBACK_RECORD);
        }
        query.flip();
    }
}
