package weft.crawl.db;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.it.WebSite.html;

import com.github.luben.zstd.Zstd;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import weft.crawl.CrawlException;
import weft.crawl.Page;
import weft.it.Backend;
import weft.it.CrawlFixture;
import weft.it.Program;

class CrawlCompressionTest extends CrawlFixture {
    private static final String TEXT = "Schuß und Kette. ".repeat(1000) + "経糸";

    @Test
    void columnsAreFramesThatAnyZstdReads() throws Exception {
        site.put("/", html("<p>" + TEXT.replace("ß", "&szlig;").replace("経糸", "&#x7d4c;&#x7cf8;")));
        crawl();
        Page page = pages().getFirst();
        assertThat(page.text()).isEqualTo(TEXT);
        assertThat(Zstd.decompress(column("text_zstd"))).asString(UTF_8).isEqualTo(TEXT);
        assertThat(Zstd.decompress(column("raw_zstd"))).isEqualTo(page.raw());
        assertThat(column("raw_zstd")).hasSizeLessThan(page.raw().length / 10);
        assertThat(backend.execute(location, "SELECT bytes FROM page")).isEqualTo("" + page.raw().length);
    }

    @Test
    void damagedPageIsAnErrorAndNeverOtherBytes() throws Exception {
        site.page("/");
        crawl();
        byte[] whole = column("raw_zstd");
        byte[] altered = whole.clone();
        altered[altered.length - 6] ^= 1;
        for (byte[] damaged : List.of(altered, Arrays.copyOf(whole, 12), "<html>".getBytes(UTF_8), new byte[0])) {
            String literal = backend == Backend.SQLITE ? "x'" : "'\\x";
            backend.execute(
                    location,
                    "UPDATE page SET raw_zstd = " + literal + HexFormat.of().formatHex(damaged) + "'");
            assertThatThrownBy(this::pages)
                    .isInstanceOf(CrawlException.class)
                    .hasMessageContaining("a stored page is damaged");
        }
    }

    @Test
    void pagesAreStoredAndReadWithoutATemporaryFolder() throws Exception {
        site.page("/");
        withoutTemporaryFolder("crawl", site.url("/"), "--delay=0");
        assertThat(withoutTemporaryFolder("export").out()).contains("This is /");
    }

    private Program withoutTemporaryFolder(String... args) throws Exception {
        List<String> command = command(args);
        command.add(1, "-Djava.io.tmpdir=" + folder.resolve("none"));
        return Program.run(command, new byte[0]);
    }

    private byte[] column(String name) throws Exception {
        String hex = backend == Backend.SQLITE ? "hex(" + name + ")" : "encode(" + name + ", 'hex')";
        return HexFormat.of().parseHex(backend.execute(location, "SELECT " + hex + " FROM page"));
    }
}
