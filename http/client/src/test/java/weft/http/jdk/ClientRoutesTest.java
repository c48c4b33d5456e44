package weft.http.jdk;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.http.testing.ScriptedServer.reply;

import java.io.IOException;
import java.net.Authenticator;
import java.net.InetAddress;
import java.net.PasswordAuthentication;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.WebSocket;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import weft.http.Fetcher;
import weft.http.testing.FetcherFixture;
import weft.http.testing.ScriptedServer;
import weft.http.testing.Transport;

/** A client's WebSockets and tunnels keep to its fetcher's proxy and trust. */
class ClientRoutesTest extends FetcherFixture {
    @AutoClose
    private final ScriptedServer proxy = new ScriptedServer("127.0.0.2");

    ClientRoutesTest() {
        super(Transport.TLS);
    }

    private void tunnel(ScriptedServer.Visit visit) throws IOException {
        try (Socket far = new Socket(InetAddress.ofLiteral("127.0.0.1"), server.port())) {
            visit.send("HTTP/1.1 200 OK\r\n\r\n");
            Thread.ofPlatform()
                    .daemon()
                    .start(new FutureTask<>(
                            () -> far.getInputStream().transferTo(visit.socket().getOutputStream())));
            visit.socket().getInputStream().transferTo(far.getOutputStream());
        }
    }

    private String firstMessage() throws Exception {
        String url = server.play(visit -> {
            String key = visit.headers().get("sec-websocket-key") + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
            String accept = Base64.getEncoder()
                    .encodeToString(MessageDigest.getInstance("SHA-1").digest(key.getBytes(US_ASCII)));
            visit.send("HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: " + accept
                    + "\r\n\r\n\201\4weft");
            visit.awaitHangUp();
        });
        CompletableFuture<String> message = new CompletableFuture<>();
        WebSocket.Listener listener = new WebSocket.Listener() {
            @Override
            public CompletionStage<?> onText(WebSocket socket, CharSequence text, boolean last) {
                return message.complete(text.toString()) ? message : null;
            }
        };
        try (Fetcher http = builder.build()) {
            HttpClient client = http.asHttpClient();
            try {
                client.newWebSocketBuilder()
                        .buildAsync(URI.create(url.replace("https", "wss")), listener)
                        .get();
                return message.get();
            } finally {
                client.shutdownNow();
            }
        }
    }

    @Test
    void webSocketHasTheFetchersTrustAndProxy() throws Exception {
        proxy.playAt("127.0.0.1:" + server.port(), this::tunnel);
        builder.proxy(proxy.url(""));
        assertThat(firstMessage()).isEqualTo("weft");
        assertThat(proxy.visits).map(ScriptedServer.Visit::method).containsExactly("CONNECT");
    }

    @Test
    void webSocketNeverGoesRoundARouteThatItCannotTake() {
        builder.proxy("socks5://127.0.0.2:" + proxy.port());
        assertThatThrownBy(this::firstMessage).hasMessageContaining("SOCKS");
        assertThat(server.connections).hasValue(0);
    }

    @Test
    void tunnelGetsItsPasswordFromTheAuthenticatorAndTheServerDoesNot() throws Exception {
        proxy.playAt("127.0.0.1:" + server.port(), visit -> {
            if (visit.headers().containsKey("proxy-authorization")) {
                tunnel(visit);
            } else {
                visit.send(reply("407 No", "", "Proxy-Authenticate: Basic realm=\"gate\""));
            }
        });
        Authenticator ann = new Authenticator() {
            @Override
            protected PasswordAuthentication getPasswordAuthentication() {
                return new PasswordAuthentication(
                        "ann", getRequestorType().name().toCharArray());
            }
        };
        try (Fetcher http = builder.proxy(proxy.url("")).build();
                HttpClient client =
                        http.newHttpClientBuilder().authenticator(ann).build()) {
            assertThat(client.send(
                                    HttpRequest.newBuilder(URI.create(server.url("/a")))
                                            .build(),
                                    BodyHandlers.ofString())
                            .body())
                    .isEqualTo("/a");
        }
        assertThat(proxy.header("proxy-authorization")).containsExactly("-", "Basic YW5uOlBST1hZ");
        assertThat(server.header("proxy-authorization")).containsExactly("-");
    }
}
