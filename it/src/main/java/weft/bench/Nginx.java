package weft.bench;

import static java.time.Duration.ofMillis;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.commons.io.file.PathUtils;

/** nginx on loopback and on the second core. */
final class Nginx implements AutoCloseable {
    private final Path folder = Files.createTempDirectory("weft-nginx");
    private final int port = freePort();
    private final Process process;

    /** Answers from memory. From a file, it is slower than the fetchers. */
    Nginx(String body) throws IOException, InterruptedException {
        this(port -> configuration(port, "return 200 \"" + body + "\";"));
    }

    /** Serves the files in a folder. */
    Nginx(Path root) throws IOException, InterruptedException {
        this(port -> configuration(
                port,
                "root \"" + root
                        + "\"; types { text/html html; text/xml xml; } default_type application/octet-stream;"));
    }

    private Nginx(IntFunction<String> configuration) throws IOException, InterruptedException {
        Files.writeString(folder.resolve("nginx.conf"), configuration.apply(port));
        String program = Files.isExecutable(Path.of("/usr/sbin/nginx")) ? "/usr/sbin/nginx" : "nginx";
        process = Processes.start(1, List.of(program, "-p", folder + "/", "-e", "stderr", "-c", "nginx.conf"));
        // nginx writes its pid once it listens.
        for (int tries = 0; !Files.exists(folder.resolve("nginx.pid")); tries++) {
            if (process.waitFor(ofMillis(50)) || tries == 200) {
                close();
                throw new IOException("nginx did not start. On Debian: apt-get install nginx");
            }
        }
    }

    String origin() {
        return "http://127.0.0.1:" + port;
    }

    String url() {
        return origin() + "/body";
    }

    @Override
    public void close() throws IOException {
        process.destroy();
        process.onExit().join();
        PathUtils.deleteDirectory(folder);
    }

    private static String configuration(int port, String answer) {
        return """
            daemon off;
            master_process off;
            pid nginx.pid;
            events { worker_connections 16384; }
            http {
                access_log off; log_not_found off;
                keepalive_requests 1000000000;
                keepalive_timeout 1h; client_header_timeout 1h;
                client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
                server { listen 127.0.0.1:%d backlog=4096; %s }
            }
            """.formatted(port, answer);
    }

    static int freePort() throws IOException {
        try (ServerSocket probe = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        }
    }
}
