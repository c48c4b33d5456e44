package weft.http.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static weft.http.testing.ScriptedServer.ok;

import java.io.BufferedReader;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import org.eclipse.jetty.http.HttpFields;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.Insides;
import weft.http.Reply;
import weft.http.call.RealReply;
import weft.http.call.ReplyHead;
import weft.http.connect.address.Proxies;
import weft.http.testing.FetcherFixture;
import weft.http.testing.ScriptedServer;
import weft.http.url.Url;

class ProxyTest extends FetcherFixture {
    @AutoClose
    private final ScriptedServer proxy = new ScriptedServer("127.0.0.2");

    /** Takes one client, notes what it says, and answers its request itself. */
    private static Future<String> socks(ServerSocket listener) {
        FutureTask<String> said = new FutureTask<>(() -> {
            try (Socket client = listener.accept()) {
                DataInputStream in = new DataInputStream(client.getInputStream());
                OutputStream out = client.getOutputStream();
                in.skipNBytes(4);
                out.write(new byte[] {5, 2});
                in.skipNBytes(1);
                String login =
                        new String(in.readNBytes(in.read()), UTF_8) + " " + new String(in.readNBytes(in.read()), UTF_8);
                out.write(new byte[] {1, 0});
                in.skipNBytes(3);
                String host = in.read() == 3
                        ? new String(in.readNBytes(in.read()), UTF_8)
                        : Arrays.toString(in.readNBytes(4));
                String target = host + " " + in.readUnsignedShort();
                out.write(new byte[] {5, 0, 0, 1, 0, 0, 0, 0, 0, 0});
                String line = new BufferedReader(new InputStreamReader(in, UTF_8)).readLine();
                out.write(ok("weft").getBytes(UTF_8));
                return login + " " + target + " " + line;
            }
        });
        Thread.ofPlatform().daemon().start(said);
        return said;
    }

    @Test
    void httpProxyGetsTheWholeUrlAndItsPassword() throws Exception {
        builder.proxy(proxy.url("").replace("//", "//user:p%40ss@"));
        assertThat(get("http://far.invalid/90%+off?a|b").text()).isEqualTo("http://far.invalid/90%+off?a|b");
        assertThat(proxy.visits.getFirst().headers())
                .containsEntry("host", "far.invalid")
                .containsEntry("proxy-authorization", "Basic dXNlcjpwQHNz");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"socks5 | [127, 0, 0, 1]", "socks5h | far.test"})
    void socksProxyGetsAnAddressOrAName(String scheme, String host) throws Exception {
        try (ServerSocket listener = new ServerSocket(0, 0, InetAddress.ofLiteral("127.0.0.1"))) {
            Future<String> said = socks(listener);
            builder.proxy(scheme + "://user:p%40ss@127.0.0.1:" + listener.getLocalPort());
            assertThat(get("http://far.test:8/a").text()).isEqualTo("weft");
            assertThat(said.get()).isEqualTo("user p@ss " + host + " 8 GET /a HTTP/1.1");
        }
    }

    @Test
    void deadProxyIsNeverBypassed() {
        builder.proxy("127.0.0.9:" + server.port());
        assertThat(failure(server.url("/")).code()).isEqualTo(Code.CONNECT);
        assertThat(server.visits).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"http://127.0.0.1/, true", "http://a.localhost./, true", "http://next.invalid/, false"})
    void behindAProxyTheTargetIsJudgedAndNotTheProxy(String location, boolean blocked) throws Exception {
        builder.proxy(proxy.url(""));
        builder.wireStep((call, rest) -> {
            Reply real = rest.send(call);
            return call.url().contains("first")
                    ? Insides.asReply(new RealReply(
                            new ReplyHead(
                                    302,
                                    "",
                                    HttpFields.build().add("Location", location),
                                    false,
                                    null,
                                    null,
                                    real.isFromPublic()),
                            real.body(),
                            real::close))
                    : real;
        });
        assertThat(catchThrowable(() -> get("http://first.invalid/")) instanceof FetchException e
                        && e.code() == Code.BLOCKED)
                .isEqualTo(blocked);
        assertThat(proxy.visits).hasSize(blocked ? 1 : 2);
    }

    @ParameterizedTest
    @CsvSource({
        "http_proxy, '', http://a.test/, true",
        "HTTP_PROXY, '', http://a.test/, false",
        "http_proxy, '', https://a.test/, false",
        "HTTPS_PROXY, '', https://a.test/, true",
        "all_proxy, '', https://a.test/, true",
        "all_proxy, *, https://a.test/, false",
        "all_proxy, 'x, .A.test', https://b.a.test/, false",
        "all_proxy, a.test, https://ba.test/, true",
        "all_proxy, 127.0.0.0/8, http://127.1.2.3/, false",
        "all_proxy, '::1,far.invalid', http://[::1]/, false",
        "all_proxy, 'far.invalid,10.0.0.0/99', http://127.1.2.3/, true"
    })
    void variablesWorkAsInCurl(String variable, String exempt, String url, boolean proxied) throws Exception {
        Proxies proxies = new Proxies(null, Map.of(variable, "proxy.test:3128", "no_proxy", exempt));
        assertThat(proxies.proxyFor(Url.parse(url), null) != null).isEqualTo(proxied);
    }

    @Test
    void badProxyIsNamedWithoutItsPassword() {
        assertThatThrownBy(builder.proxy("ftp://u:hunter2@x")::build)
                .hasMessageContaining("The proxy")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void proxyAuthorizationGoesToTheProxyAndNeverToTheOrigin() throws Exception {
        Function<String, HttpRequest> request = url -> HttpRequest.newBuilder(URI.create(url))
                .header("Proxy-Authorization", "Bearer p")
                .build();
        withFetcher(http ->
                http.asHttpClient().send(request.apply(server.url("/")), HttpResponse.BodyHandlers.discarding()));
        builder.proxy(proxy.url(""));
        withFetcher(http -> {
            http.asHttpClient().send(request.apply("http://far.invalid/"), HttpResponse.BodyHandlers.discarding());
            assertThatThrownBy(() -> http.asHttpClient()
                            .send(request.apply("https://far.invalid/"), HttpResponse.BodyHandlers.discarding()))
                    .isInstanceOf(IOException.class); // The tunnel leads nowhere.
        });
        assertThat(server.header("proxy-authorization")).containsExactly("-");
        assertThat(proxy.visits).map(ScriptedServer.Visit::method).containsExactly("GET", "CONNECT");
        assertThat(proxy.header("proxy-authorization")).containsOnly("Bearer p");
    }
}
