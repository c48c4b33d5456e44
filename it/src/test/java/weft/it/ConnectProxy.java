package weft.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;

/** An HTTP proxy that makes tunnels to ports on loopback, for those who give a password. */
public final class ConnectProxy implements AutoCloseable {
    public final List<String> heads = new CopyOnWriteArrayList<>();

    private final ServerSocket listener;

    public ConnectProxy() {
        try {
            listener = new ServerSocket(0, 100, InetAddress.ofLiteral("127.0.0.1"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        start(() -> {
            while (true) {
                Socket client = listener.accept();
                start(() -> serve(client));
            }
        });
    }

    public String url() {
        return "http://u:p@127.0.0.1:" + listener.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private long serve(Socket client) throws IOException {
        try (client) {
            String head = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8))
                    .lines()
                    .takeWhile(line -> !line.isEmpty())
                    .collect(Collectors.joining("\n"));
            heads.add(head);
            boolean allowed = head.contains("Proxy-Authorization");
            client.getOutputStream()
                    .write(("HTTP/1.1 " + (allowed ? 200 : 407) + " \r\nVia: test\r\n\r\n").getBytes(UTF_8));
            if (!allowed) {
                return 0;
            }
            try (Socket server = new Socket(listener.getInetAddress(), Integer.parseInt(head.split("[: ]", 4)[2]))) {
                start(() -> server.getInputStream().transferTo(client.getOutputStream()));
                return client.getInputStream().transferTo(server.getOutputStream());
            }
        }
    }

    private static void start(Callable<?> work) {
        Thread.ofPlatform().daemon().start(new FutureTask<>(work));
    }
}
