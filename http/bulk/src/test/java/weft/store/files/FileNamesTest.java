package weft.store.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weft.http.url.Url;
import weft.store.secrets.QueryKeys;

class FileNamesTest {
    @ParameterizedTest
    @CsvSource(delimiter = ' ', textBlock = """
            https://h.test/img/cat.jpg h.test/img/cat.jpg
            http://h.test:81/a.tar.gz h.test~http~81/a.tar.gz
            https://h.test/ h.test/index~HASH.html
            https://h.test/blog h.test/blog~HASH.html
            https://h.test/v1.2/Cat.JPG?w=5 h.test/v1_2/Cat_w_5~HASH.JPG
            https://h.test/%2e%2e%2f-x/.bashrc h.test/___-x/_bashrc~HASH.html
            """)
    void nameIsReadable(String url, String expected) throws Exception {
        assertThat(nameOf(Url.parse(url), "text/html; charset=x").replaceAll("~\\p{XDigit}{12}", "~HASH"))
                .isEqualTo(expected);
    }

    @Test
    void namesNeverCollideEvenWithoutLetterCaseAndStayInside() throws Exception {
        List<String> pieces = List.of(
                "/",
                "/",
                "a",
                "A",
                ".",
                "..",
                ".txt",
                "_",
                "~",
                "?",
                "%2F",
                "%00",
                "é",
                "index",
                "x".repeat(300),
                "𐐀".repeat(90));
        Random random = new Random(1);
        Map<String, Url> files = new HashMap<>();
        Set<String> folders = new HashSet<>();
        for (int i = 0; i < 20_000; i++) {
            Url url = Url.parse(random.ints(random.nextInt(7), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining("", "https://h.test/", "")));
            String name = nameOf(url, "").toLowerCase(Locale.ROOT);
            assertThat(files.computeIfAbsent(name, _ -> url)).isEqualTo(url);
            assertThat(name.split("/", -1))
                    .noneMatch(part -> part.isEmpty() || part.startsWith(".") || part.getBytes(UTF_8).length > 240);
            for (int slash = name.indexOf('/'); slash >= 0; slash = name.indexOf('/', slash + 1)) {
                folders.add(name.substring(0, slash));
            }
        }
        assertThat(folders).noneMatch(files::containsKey);
    }

    private static String nameOf(Url url, String contentType) {
        return FileNames.of(url, contentType, "", QueryKeys.USUAL);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /get/77/      | attachment; filename="kit-2.tar.gz";  | index~.*\\.tar\\.gz
            /download.php | attachment; filename*=UTF-8''%C3%A9.PDF | download~.*\\.pdf
            /a.csv        | attachment; filename=a.exe            | a\\.csv
            /get          | attachment; filename="../../x.a/b"    | get~\\w+
            /w?appid=k3y  | inline                                | w_appid_~\\w+
            """)
    void serverSuggestsOnlyAnExtensionAndOnlyWhereTheUrlHasNone(String target, String disposition, String name)
            throws Exception {
        assertThat(FileNames.of(Url.parse("https://a.test" + target), "", disposition, QueryKeys.USUAL))
                .matches("a\\.test/(get/77/)?" + name.replace("_~", "_*~"));
    }
}
