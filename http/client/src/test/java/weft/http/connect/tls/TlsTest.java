package weft.http.connect.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.time.temporal.ChronoUnit.DAYS;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.concurrent.FutureTask;
import javax.net.ssl.SSLContext;
import okhttp3.tls.HeldCertificate;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weft.http.FetchException.Code;
import weft.http.testing.FetcherFixture;
import weft.http.testing.Nginx;
import weft.http.testing.Pki;
import weft.http.testing.Transport;

class TlsTest extends FetcherFixture {
    private static final HeldCertificate INTERMEDIATE =
            Pki.authority("Middle").signedBy(Pki.ROOT).build();

    @TempDir
    private Path folder;

    TlsTest() {
        super(Transport.TLS);
    }

    @ParameterizedTest
    @CsvSource({
        "my_shop.site.test, *.site.test, my_shop.site.test",
        "shop-.site.test, *.site.test, shop-.site.test",
        "-shop.site.test, *.site.test, -shop.site.test",
        "my_shop.site.test., *.SITE.test, my_shop.site.test",
        "shop.site.test., *.site.test, shop.site.test",
        "my_page.github.io, *.github.io, my_page.github.io",
        "a.my_shop.test, *.my_shop.test, a.my_shop.test",
        "my_service, my_service, my_service",
        "intranet, intranet, intranet",
        "127.0.0.1, 127.0.0.1, ''"
    })
    void nameIsSentAndMatchedAsABrowserDoes(String host, String certified, String sent) throws Exception {
        try (Nginx nginx = nginx(Pki.leaf(certified).signedBy(Pki.ROOT).build(), "")) {
            String url = urlOf(nginx, host);
            assertThat(get(url).text()).isEqualTo(sent);
            assertThat(get(url).text()).as("in a resumed session").isEqualTo(sent);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "my_shop.site.test, *.other.test, TLSv1.3",
        "my_shop.site.test, *.other.test, TLSv1.2",
        "my_shop.site.test, my-shop.site.test, TLSv1.3",
        "my_shop.site.test, site.test, TLSv1.3",
        "a.my_shop.site.test, *.site.test, TLSv1.3",
        "my_shop.a.site.test, *.site.test, TLSv1.3",
        "my_shop.test, *.test, TLSv1.3",
        "my_shop.co.uk, *.co.uk, TLSv1.3",
        "my_service, *, TLSv1.3",
        "shop.site.test, *.other.test, TLSv1.3",
        "127.0.0.1, 127.0.0.2, TLSv1.3"
    })
    void certificateForAnotherNameIsRefused(String host, String certified, String version) throws Exception {
        String onlyVersion = version.equals("TLSv1.2") ? "ssl_conf_command MaxProtocol TLSv1.2;" : "";
        try (Nginx nginx = nginx(Pki.leaf(certified).signedBy(Pki.ROOT).build(), onlyVersion)) {
            assertRefused(
                    urlOf(nginx, host),
                    "The server's certificate is not for the name " + host + ", but for " + certified);
        }
    }

    @Test
    void looseNameNeedsATrustedChainLikeAnyOther() throws Exception {
        try (Nginx nginx = nginx(Pki.leaf("*.site.test").build(), "")) {
            assertRefused(urlOf(nginx, "my_shop.site.test"), "self-signed");
            builder.sslContext(SSLContext.getDefault());
            assertRefused(urlOf(nginx, "my_shop.site.test"), "self-signed");
        }
    }

    @Test
    void contextThatChecksNothingTakesAnyCertificateForALooseName() throws Exception {
        SSLContext anyone = SSLContext.getInstance("TLS");
        anyone.init(null, SslContextFactory.TRUST_ALL_CERTS, null);
        builder.sslContext(anyone);
        try (Nginx nginx = nginx(Pki.leaf("other.test").build(), "")) {
            assertThat(get(urlOf(nginx, "my_shop.site.test")).text()).isEqualTo("my_shop.site.test");
        }
    }

    @Test
    void missingIntermediateIsNamed() throws Exception {
        HeldCertificate leaf = Pki.leaf("127.0.0.1").signedBy(INTERMEDIATE).build();
        assertRefused(serve(leaf), "does not send the intermediate certificate of its issuer 'CN=Middle'");
        assertThat(get(serve(leaf, INTERMEDIATE.certificate())).status()).isEqualTo(200);
    }

    @Test
    void untrustedAuthorityIsNamedWithoutItsControlCharacters() {
        HeldCertificate stranger = Pki.authority("Stranger\033[2J").build();
        assertRefused(
                serve(Pki.leaf("127.0.0.1").signedBy(stranger).build(), stranger.certificate()),
                "comes from an authority that is not trusted: 'CN=Stranger?[2J'");
    }

    @ParameterizedTest
    @CsvSource({"-9, -2, The server's certificate expired on 2", "2, 9, The server's certificate is not yet valid"})
    void certificateOutsideItsDatesSaysSo(int from, int until, String words) {
        assertRefused(serve(dated(Pki.leaf("127.0.0.1"), from, until)), words);
    }

    @Test
    void expiredIntermediateIsNamed() {
        HeldCertificate old = dated(Pki.authority("Old"), -9, -2);
        assertRefused(serve(Pki.leaf("127.0.0.1").signedBy(old).build(), old.certificate()), "'CN=Old' expired on");
    }

    @Test
    void noCipherInCommonIsSaid() {
        server.tuning = socket -> socket.setEnabledCipherSuites(new String[] {"TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256"});
        assertRefused(server.url("/"), "no cipher in common");
    }

    @Test
    void noVersionInCommonIsSaid() throws Exception {
        server.tuning = socket -> socket.setEnabledProtocols(new String[] {"TLSv1.3"});
        SSLContext old = SSLContext.getInstance("TLSv1.2");
        old.init(null, null, null);
        builder.sslContext(old);
        assertRefused(server.url("/"), "no TLS version in common");
    }

    @Test
    void helloOfAnOldVersionIsSaid() throws Exception {
        assertRefusesGreeting("\26\3\1\0\52\2\0\0\46\3\1" + "r".repeat(32) + "\0\0\57\0", "none newer than TLS 1.1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"HTTP/1.1 400 Bad Request\r\n\r\n", "<!DOCTYPE HTML>\n<html>"})
    void plainHttpOnThePortIsSaid(String greeting) throws Exception {
        assertRefusesGreeting(greeting, "speaks plain HTTP on this port");
    }

    @Test
    void otherProtocolOnThePortIsSaid() throws Exception {
        assertRefusesGreeting("SSH-2.0-OpenSSH\r\n", "does not speak TLS");
    }

    private static HeldCertificate dated(HeldCertificate.Builder certificate, int fromDay, int untilDay) {
        Instant now = Instant.now();
        return certificate
                .validityInterval(
                        now.plus(fromDay, DAYS).toEpochMilli(),
                        now.plus(untilDay, DAYS).toEpochMilli())
                .signedBy(Pki.ROOT)
                .build();
    }

    /** The JDK's own server refuses a loose name. This one answers with the name that it was asked for. */
    private Nginx nginx(HeldCertificate identity, String settings) throws Exception {
        return new Nginx(folder, identity, Transport.HTTP2, settings + "return 200 $ssl_server_name;");
    }

    private String urlOf(Nginx nginx, String host) {
        builder.resolve("*", nginx.port(), InetAddress.ofLiteral("127.0.0.1"));
        return "https://" + host + ":" + nginx.port() + "/";
    }

    private String serve(HeldCertificate leaf, X509Certificate... issuers) {
        server.identity = Pki.server(leaf, issuers);
        return server.url("/");
    }

    private void assertRefusesGreeting(String greeting, String words) throws Exception {
        try (ServerSocket listener = new ServerSocket(0, 0, InetAddress.ofLiteral("127.0.0.1"))) {
            Thread.ofPlatform().daemon().start(new FutureTask<>(() -> {
                try (Socket client = listener.accept()) {
                    client.getOutputStream().write(greeting.getBytes(ISO_8859_1));
                    return client.getInputStream().readAllBytes();
                }
            }));
            assertRefused("https://127.0.0.1:" + listener.getLocalPort(), words);
        }
    }

    private void assertRefused(String url, String words) {
        assertThat(failure(url)).hasMessageContaining(words).hasFieldOrPropertyWithValue("code", Code.TLS);
    }
}
