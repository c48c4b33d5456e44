package weft.bench;

import static weft.bench.Processes.require;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.apache.commons.io.file.PathUtils;

/** nginx on loopback and on the second core. It has a port for HTTP, one for TLS, and one for HTTP/2. */
final class Nginx implements AutoCloseable {
    /** From memory. From a file, nginx is slower than the fetchers. */
    static final String SMALL = "0123456789abcdef".repeat(64);

    private static final String ECHO_MODULE = "/usr/lib/nginx/modules/ngx_http_echo_module.so";
    private static final String CONFIGURATION = """
        load_module $MODULE;
        daemon off;
        master_process off;
        pid nginx.pid;
        events { worker_connections 16384; }
        http {
            access_log off; log_not_found off; sendfile on;
            keepalive_requests 1000000000; keepalive_timeout 1h; client_header_timeout 1h; send_timeout 1h;
            client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
            types { text/html html; text/xml xml; }
            default_type application/octet-stream;
            ssl_certificate cert.pem; ssl_certificate_key key.pem; ssl_protocols TLSv1.3;
            ssl_ciphers HIGH; ssl_conf_command Ciphersuites TLS_AES_128_GCM_SHA256;
            http2_max_concurrent_streams 256; server_names_hash_max_size 65536; server_names_hash_bucket_size 128;
              root "$ROOT";
              map "" $small { default "$SMALL"; }
              $SERVERS
            server {
                listen 127.0.0.1:$HTTP backlog=8192;
                listen 127.0.0.1:$TLS ssl backlog=8192;
                listen 127.0.0.1:$H2 ssl http2;
                location /small { return 200 "$SMALL"; }
                location /delayed { echo_sleep 0.1; echo -n "$SMALL"; }
                location /zipped { add_header Content-Encoding gzip; }
            }
        }
        """;

    private final Path folder = Files.createTempDirectory("weft-nginx");
    private final int httpPort = freePort();
    private final int tlsPort = freePort();
    private final int http2Port = freePort();
    private final Process process;

    /** Any other path is a file under {@code root}. */
    Nginx(Path root) throws IOException, InterruptedException {
        this(root, "");
    }

    /** With further server blocks, in which {@code $small} is 1 KiB of text. */
    Nginx(Path root, String servers) throws IOException, InterruptedException {
        require(
                Files.exists(Path.of(ECHO_MODULE)),
                "there is no nginx with its echo module. On Debian: apt-get install nginx-light");
        makeCertificate();
        Files.writeString(
                folder.resolve("nginx.conf"),
                CONFIGURATION
                        .replace("$MODULE", ECHO_MODULE)
                        .replace("$HTTP", "" + httpPort)
                        .replace("$TLS", "" + tlsPort)
                        .replace("$H2", "" + http2Port)
                        .replace("$SMALL", SMALL)
                        .replace("$ROOT", root.toString())
                        .replace("$SERVERS", servers));
        process =
                Processes.start(1, List.of("/usr/sbin/nginx", "-p", folder + "/", "-e", "stderr", "-c", "nginx.conf"));
        // nginx writes its pid once it listens.
        for (int tries = 0; !Files.exists(folder.resolve("nginx.pid")); tries++) {
            if (process.waitFor(Duration.ofMillis(50)) || tries == 2400) {
                close();
                throw new IOException("nginx did not start");
            }
        }
    }

    String origin() {
        return "http://127.0.0.1:" + httpPort;
    }

    String tlsOrigin() {
        return "https://127.0.0.1:" + tlsPort;
    }

    String http2Origin() {
        return "https://127.0.0.1:" + http2Port;
    }

    int tlsPort() {
        return tlsPort;
    }

    /** It is for 127.0.0.1 and for *.bench.test. */
    Path certificate() {
        return folder.resolve("cert.pem");
    }

    @Override
    public void close() throws IOException {
        process.destroy();
        process.onExit().join();
        PathUtils.deleteDirectory(folder);
    }

    static int freePort() throws IOException {
        try (ServerSocket probe = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        }
    }

    /** Makes the JVM's default context trust only that certificate. */
    static X509TrustManager trust(Path certificate) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        try (InputStream in = Files.newInputStream(certificate)) {
            store.setCertificateEntry(
                    "nginx", CertificateFactory.getInstance("X.509").generateCertificate(in));
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
        factory.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, factory.getTrustManagers(), null);
        SSLContext.setDefault(context);
        return (X509TrustManager) factory.getTrustManagers()[0];
    }

    private void makeCertificate() throws IOException, InterruptedException {
        String command =
                "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -subj /CN=bench -addext subjectAltName=IP:127.0.0.1,DNS:*.bench.test";
        require(
                new ProcessBuilder(command.split(" "))
                                .directory(folder.toFile())
                                .start()
                                .waitFor()
                        == 0,
                "openssl failed");
    }
}
