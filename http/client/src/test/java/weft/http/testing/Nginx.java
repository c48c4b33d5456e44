package weft.http.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import okhttp3.tls.HeldCertificate;

/** A real nginx on loopback, which serves a folder over TLS. Where it is not installed, the test is skipped. */
public final class Nginx implements AutoCloseable {
    private static final Path PROGRAM = Path.of("/usr/sbin/nginx");
    private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");

    private final Path folder;
    private final int port;
    private final Process process;

    /** Starts it with these settings for the server. {@code $backend} in them is the URL of a plain one with the same files */
    public Nginx(Path folder, HeldCertificate identity, Transport transport, String settings) throws Exception {
        assumeTrue(Files.isExecutable(PROGRAM), "On Debian: apt-get install nginx-light");
        this.folder = folder;
        int backend;
        try (ServerSocket first = new ServerSocket(0, 0, LOOPBACK);
                ServerSocket second = new ServerSocket(0, 0, LOOPBACK)) {
            port = first.getLocalPort();
            backend = second.getLocalPort();
        }
        Files.writeString(folder.resolve("identity.pem"), identity.certificatePem() + identity.privateKeyPkcs8Pem());
        Files.writeString(folder.resolve("nginx.conf"), """
            daemon off; pid pid; error_log log; user %s;
            events {}
            http {
                access_log off; root .;
                client_body_temp_path temp; proxy_temp_path temp;
                fastcgi_temp_path temp; scgi_temp_path temp; uwsgi_temp_path temp;
                limit_req_zone $server_port zone=requests:1m rate=200r/s;
                limit_conn_zone $server_port zone=connections:1m;
                server { listen 127.0.0.1:%d; }
                server {
                    listen 127.0.0.1:%d ssl %s;
                    ssl_protocols TLSv1.2 TLSv1.3; ssl_certificate identity.pem; ssl_certificate_key identity.pem;
                    %s
                }
            }
            """.formatted(
                        System.getProperty("user.name"),
                        backend,
                        port,
                        transport == Transport.HTTP2 ? "http2" : "",
                        settings.replace("$backend", "http://127.0.0.1:" + backend)));
        process = run();
        while (!isListening()) {
            if (!process.isAlive()) {
                throw new IOException(Files.readString(folder.resolve("output")));
            }
            Thread.sleep(10);
        }
    }

    public int port() {
        return port;
    }

    public String url(String path) {
        return "https://127.0.0.1:" + port + path;
    }

    /** Has a new worker take over, while the old one finishes its responses. */
    public void reload() throws IOException {
        run("-s", "reload").onExit().join();
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }

    private Process run(String... more) throws IOException {
        ProcessBuilder nginx = new ProcessBuilder(PROGRAM.toString(), "-p", folder.toString(), "-c", "nginx.conf");
        nginx.command().addAll(List.of(more));
        return nginx.redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile())
                .start();
    }

    private boolean isListening() throws IOException {
        try (Socket _ = new Socket(LOOPBACK, port)) {
            return true;
        } catch (ConnectException _) {
            return false;
        }
    }
}
