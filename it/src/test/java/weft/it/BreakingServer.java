package weft.it;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Serves one large file with an ETag and ranges, and breaks each answer off after so many bytes. */
public final class BreakingServer implements AutoCloseable {
    public final byte[] file = new byte[12_000_000];
    public final Queue<Integer> starts = new ConcurrentLinkedQueue<>();
    public volatile String version = "1";

    /** Whether it falls silent at the break, in place of hanging up. */
    public volatile boolean stalls;

    private final int mostPerAnswer;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;

    public BreakingServer(int mostPerAnswer) throws IOException {
        this.mostPerAnswer = mostPerAnswer;
        new Random(1).nextBytes(file);
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 10, "/", this::serve);
        server.setExecutor(threads);
        server.start();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/large.bin";
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void serve(HttpExchange exchange) throws IOException {
        String tag = '"' + version + '"';
        boolean ranged = tag.equals(exchange.getRequestHeaders().getFirst("If-Range"));
        int start = ranged
                ? Integer.parseInt(
                        exchange.getRequestHeaders().getFirst("Range").replaceAll("\\D", ""))
                : 0;
        starts.add(start);
        try (exchange) {
            exchange.getResponseHeaders().add("ETag", tag);
            if (ranged) {
                exchange.getResponseHeaders()
                        .add("Content-Range", "bytes " + start + "-" + (file.length - 1) + "/" + file.length);
            } else { // A part need not repeat it.
                exchange.getResponseHeaders().add("Content-Type", "application/x-large");
            }
            exchange.sendResponseHeaders(ranged ? 206 : 200, file.length - start);
            exchange.getResponseBody().write(file, start, Math.min(mostPerAnswer, file.length - start));
            exchange.getResponseBody().flush();
            if (stalls) {
                new CountDownLatch(1).await();
            }
        } catch (InterruptedException _) {
            // The test is over.
        }
    }
}
