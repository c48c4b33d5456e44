package weft.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ServerSocketFactory;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.apache.commons.io.file.PathUtils;
import weft.cli.launch.NativeCrypto;

/** The run from which the launcher's AOT cache learns what to load and to compile. It talks only to itself. */
final class Rehearsal {
    private static final int PLAIN_ROWS = 3000;
    private static final int TLS_HOSTS = 30;
    private static final String PASSWORD = "rehearsal";
    private static final byte[] RESPONSE =
            ("HTTP/1.1 200 OK\r\nServer: weft\r\nDate: Thu, 01 Jan 2026 00:00:00 GMT\r\nContent-Type: text/html\r\n"
                            + "Connection: keep-alive\r\nContent-Length: 1000\r\n\r\n" + "<p>text</p>".repeat(90)
                            + "<br><br>\r\n")
                    .getBytes(US_ASCII);

    private final Path folder;
    private final Path certificate;

    private Rehearsal(Path folder) {
        this.folder = folder;
        this.certificate = folder.resolve("certificate.pem");
    }

    /** The argument names a file to make if the native cryptography works. */
    static void main(String[] args) throws Exception {
        Crash.endsTheJvm();
        Path folder = Files.createTempDirectory("weft-rehearsal");
        try {
            new Rehearsal(folder).run(Path.of(args[0]));
        } finally {
            PathUtils.deleteDirectory(folder);
        }
        System.exit(0);
    }

    private void run(Path proofOfNativeCrypto) throws Exception {
        var _ = SSLContext.getDefault();
        try (ServerSocket plain = serve(ServerSocketFactory.getDefault());
                ServerSocket secure = serve(identity().getServerSocketFactory())) {
            IntFunction<String> plainUrl = row -> "http://127.0.0.1:" + plain.getLocalPort() + "/" + row;
            IntFunction<String> secureUrl = row -> "https://h" + row + ".weft.test:" + secure.getLocalPort() + "/";
            String[] trust = {"--cacert=" + certificate, "--resolve=*:" + secure.getLocalPort() + ":127.0.0.1"};
            var _ = Main.run("fetch", plainUrl.apply(0), "--proxy=");
            var _ = Main.run("fetch", secureUrl.apply(0), "--proxy=", trust[0], trust[1]);
            boolean isNative = NativeCrypto.install();
            var _ = fetchList(PLAIN_ROWS, plainUrl, "--per-host=32", "-m10");
            if (fetchList(TLS_HOSTS, secureUrl, trust) && isNative) {
                Files.write(proofOfNativeCrypto, new byte[0]);
            }
        }
    }

    /** Returns whether every row succeeded. */
    private boolean fetchList(int rows, IntFunction<String> url, String... options) throws IOException {
        Path list = Files.write(
                Files.createTempFile(folder, "list", ""),
                IntStream.range(0, rows).mapToObj(url).toList());
        return Main.run(Stream.concat(
                                Stream.of("fetch", "--proxy=", "-i", list.toString(), "-o", list + ".jsonl"),
                                Stream.of(options))
                        .toArray(String[]::new))
                == 0;
    }

    /** Its key is made for this run alone. */
    private SSLContext identity() throws Exception {
        Path keys = folder.resolve("keys.p12");
        List<String> keytool = new ArrayList<>(
                List.of(System.getProperty("java.home") + "/bin/keytool", "-keystore", keys.toString()));
        keytool.addAll(List.of(
                ("-genkeypair -alias weft -keyalg EC -groupname secp256r1 -dname CN=weft -ext san=dns:*.weft.test -storepass "
                                + PASSWORD)
                        .split(" ")));
        ProcessBuilder process = new ProcessBuilder(keytool).inheritIO();
        process.environment().remove("JAVA_TOOL_OPTIONS");
        process.start().waitFor();
        KeyStore store = KeyStore.getInstance(keys.toFile(), PASSWORD.toCharArray());
        Files.write(certificate, store.getCertificate("weft").getEncoded());
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, PASSWORD.toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(factory.getKeyManagers(), null, null);
        return context;
    }

    private static ServerSocket serve(ServerSocketFactory sockets) throws IOException {
        ServerSocket server = sockets.createServerSocket(0, 100, InetAddress.ofLiteral("127.0.0.1"));
        Thread.ofPlatform().daemon().start(() -> accept(server));
        return server;
    }

    private static void accept(ServerSocket server) {
        try {
            while (true) {
                Socket socket = server.accept();
                Thread.ofPlatform().daemon().start(() -> answer(socket));
            }
        } catch (IOException _) {
            // The rehearsal is over.
        }
    }

    /** A request is small, and so comes in one piece. */
    private static void answer(Socket socket) {
        try (socket) {
            byte[] request = new byte[4096];
            while (socket.getInputStream().read(request) > 0) {
                socket.getOutputStream().write(RESPONSE);
            }
        } catch (IOException _) {
            // The client has left.
        }
    }
}
