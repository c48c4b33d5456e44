package weft.crawl.run;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.it.WebSite.html;
import static weft.it.WebSite.redirect;

import java.net.InetAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weft.crawl.CrawlerBuilder;
import weft.crawl.Status;
import weft.it.CrawlFixture;
import weft.it.WebSite;

/** A sign-on page does not pass for content. */
class CrawlSignOnTest extends CrawlFixture {
    final List<String> notices = new ArrayList<>();
    final int port = URI.create(site.url("/")).getPort();
    final String bare = "http://site.test:" + port;
    final String www = "http://www.site.test:" + port;

    @Test
    void seedThatLosesTheSecretsFailsUntilItsTargetIsNamed() throws Exception {
        site.put("/", redirect(www + "/home")).page("/home");
        Status status = run(signedIn().seeds(bare));
        assertThat(status.pages()).isZero();
        assertThat(counts(status.errors())).containsOnly(entry("blocked", 1L));
        assertThat(status.errors().getFirst().message()).contains("as header hosts: " + bare + ", " + www);
        assertThat(run(signedIn().headerHosts(bare, www)).pages()).isOne();
        assertThat(notices).isEmpty();
        assertThatThrownBy(() -> run(signedIn().headerHosts(bare).refresh()))
                .hasMessageContaining(www + " had the secret headers");
    }

    @Test
    void originOfTheSiteThatIsReadSignedOutIsAnnouncedOnce() throws Exception {
        site.page("/", www + "/a", www + "/b").page("/a").page("/b");
        run(signedIn().seeds(bare));
        assertThat(notices).singleElement().asString().contains("withheld from " + www, "as header hosts");
    }

    @Test
    void headerHostsThatMissTheSeedsAreRefusedBeforeAnyRequest() throws Exception {
        site.page("/");
        assertThatThrownBy(() -> run(signedIn().seeds(bare).headerHosts("typo.test")))
                .hasMessageContaining("none of the seeds");
        assertThat(site.hits).isEmpty();
        run(signedIn().seeds(bare));
        site.hits.clear();
        assertThatThrownBy(() -> run(signedIn().refresh().headerHosts(www)))
                .hasMessageContainingAll(bare + " had the secret headers", "clear(\"secrets\")");
        assertThat(site.hits).isEmpty();
        run(signedIn().refresh().headerHosts("other.test").clear("secrets"));
        assertThat(site.takeTargets()).containsExactly("/");
    }

    @Test
    void expiredSecretLeavesTheStoredPagesCurrent() throws Exception {
        site.put("/", redirect("/home")).page("/home", "/a", "/b").page("/a").page("/b").otherwise = _ -> html("LOGIN");
        run(signedIn().seeds(site.url("/")));
        List.of("/", "/home", "/a").forEach(target -> site.put(target, redirect("/login?next=" + target)));
        site.put("/b", redirect(www + "/sso"));
        assertThat(counts(run(signedIn().refresh()).errors())).containsOnly(entry("blocked", 4L));
        assertThat(stored()).containsExactlyInAnyOrder("/home", "/a", "/b");
        assertThat(notices).singleElement().asString().contains("3 URLs were redirected to " + site.url("/login"));

        site.put("/", redirect("/home")).page("/home", "/a", "/b").page("/a").put("/b", redirect("/c"));
        assertThat(run(signedIn()).failed()).isOne();
        assertThat(run(signedIn().clear("secrets")).failed()).isZero();
        assertThat(stored()).containsExactlyInAnyOrder("/home", "/a", "/c");
    }

    @ParameterizedTest
    @CsvSource({"/users/sign_in, Welcome", "/gate, <input name=p type='password'>"})
    void signOnPageIsNotStoredEvenByAFirstRun(String path, String form) throws Exception {
        site.put("/", redirect(path)).put(path, html(form));
        assertThat(counts(run(signedIn().seeds(site.url("/"))).errors())).containsOnly(entry("blocked", 1L));
        site.page("/", "/a").put("/a", redirect(path));
        assertThat(counts(run(signedIn()).errors())).containsOnly(entry("blocked", 1L));
        assertThat(stored()).containsExactly("/");
        site.page("/a");
        assertThat(run(signedIn()).failed()).isZero();
        assertThat(stored()).containsExactly("/", "/a");
    }

    @Test
    void signOnPageOfAHostThatWasNotNamedIsNotStored() throws Exception {
        site.put("/", WebSite.status(301).with("Location", www + "/home")).put("/home", html("<input type=password>"));
        Status status = run(signedIn().seeds(bare).headerHosts(bare));
        assertThat(status.pages()).isZero();
        assertThat(status.errors().getFirst().message()).contains("sign-on page", "as header hosts");
    }

    @Test
    void pageIsCurrentOnlyWhileSomeRedirectOrLinkLeadsToIt() throws Exception {
        site.page("/", "/a", "/b", "/c").page("/login", "/login").page("/linked");
        site.put("/a", redirect("/login")).put("/b", redirect("/login")).put("/c", redirect("/linked"));
        crawl();
        site.page("/a", "/linked");
        run(crawler().refresh());
        assertThat(stored()).containsExactlyInAnyOrder("/", "/a", "/login", "/linked");
        site.page("/b").page("/c");
        for (int i = 0; i < 2; i++) {
            assertThat(run(crawler().refresh()).pages()).isEqualTo(5);
            assertThat(stored()).containsExactlyInAnyOrder("/", "/a", "/b", "/c", "/linked");
        }
        site.put("/b", redirect("/login"));
        run(crawler().refresh());
        assertThat(stored()).contains("/login");
    }

    @ParameterizedTest
    @ValueSource(strings = {"form", "refresh", "permanent", "wayBack"})
    void signOnInAnyGuiseLeavesTheStoredPage(String guise) throws Exception {
        site.page("/", "/a", "/account").page("/a").put("/account", html("<input type=password>")).otherwise =
                _ -> html("Your e-mail?");
        run(signedIn().seeds(site.url("/")));
        site.put("/account", html("Changed <input type=password>"))
                .put(
                        "/a",
                        switch (guise) {
                            case "form" -> html("<input type=password>");
                            case "refresh" -> html("<meta http-equiv=refresh content='0; url=/login?x'>");
                            case "permanent" -> WebSite.status(301).with("Location", "/login?next=%2Fa");
                            default -> redirect("/idp/start?returnUrl=" + site.url("/a"));
                        });

        assertThat(counts(run(signedIn().refresh()).errors())).containsOnly(entry("blocked", 1L));
        assertThat(stored()).containsExactlyInAnyOrder("/", "/a", "/account");
    }

    @Test
    void articleAboutSigningOnIsNoSignOnPage() throws Exception {
        site.put("/", redirect("/blog/login-tips?next=/other")).page("/blog/login-tips?next=/other");
        assertThat(run(signedIn().seeds(site.url("/"))).failed()).isZero();
    }

    private CrawlerBuilder signedIn() {
        return crawler()
                .onNotice(notices::add)
                .fetcher(http -> http.header("Cookie", "id=1").resolve("*", port, InetAddress.ofLiteral("127.0.0.1")));
    }
}
