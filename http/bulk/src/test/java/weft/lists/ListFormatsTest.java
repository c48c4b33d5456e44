package weft.lists;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ListFormatsTest {
    static List<String> rowsOf(UrlList source) throws Exception {
        List<String> found = new ArrayList<>();
        try (source;
                Rows rows = source.rows()) {
            rows.forEach(row -> found.add(rows.faultOf(row).isPresent() ? "fault" : row.url() + " " + row.columns()));
        }
        return found;
    }

    private static UrlList list(byte[] bytes) {
        return UrlList.of(new ByteArrayInputStream(bytes), "list");
    }

    private static UrlList list(String text) {
        return list(text.getBytes(UTF_8));
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,url\n7,http://h.test/\n",
                "{\"id\":7,\"url\":\"http://h.test/\"}\n",
                "\uFEFF\r\n{\"id\":\"7\",\"link\":\"http://h.test/\"}\r\n\r\n",
                "{\"row\":1,\"input\":\"http://h.test/\",\"url\":\"http://h.test/moved\",\"attempts\":1,\"columns\":{\"id\":\"7\"}}"
            })
    void eachFormatGivesTheSameRowGzippedOrNot(String text) throws Exception {
        assertThat(rowsOf(list(text))).containsExactly("http://h.test/ {id=7}").isEqualTo(rowsOf(list(gzip(text))));
    }

    @Test
    void gzipThatIsCutShortIsNotTakenForTheWholeList() throws Exception {
        byte[] whole = gzip(IntStream.range(0, 5000)
                .mapToObj(row -> "http://h.test/" + row + "\n")
                .collect(Collectors.joining()));
        assertThatThrownBy(() -> rowsOf(list(Arrays.copyOf(whole, whole.length / 2))))
                .isInstanceOf(ListException.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            %PDF-1.7                            | a PDF
            BZh91AY&SY                          | bzip2
            \u00D0\u00CF\u0011\u00E0...         | .xls
            [{"url":"http://h.test/"}]          | a JSON array
            <?xml version="1.0"?><urlset>       | XML
            {"url":"http://h.test/"} x          | line 1
            {"a":"http://a/","b":"http://b/"}   | urlColumn()
            """)
    void otherFormatIsNamedInTheRefusal(String start, String name) {
        assertThatThrownBy(() -> rowsOf(list(start.getBytes(ISO_8859_1))))
                .isInstanceOf(ListException.class)
                .hasMessageContaining(name);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"url\":\"http://h.test/\",\"a\":\"%s\"}", "\n{\"url\":\"http://h.test/\",\"%s\":[1]}"})
    void jsonLineMayBeAsLongAsTheLimitSays(String line) throws Exception {
        assertThat(rowsOf(list(line.formatted("x".repeat(25_000_000))))
                        .getFirst()
                        .length())
                .isGreaterThan(25_000_000);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            NaN          | has NaN
            [1,Infinity] | has Infinity
            -Infinity    | has -Infinity
            sesame       | near character
            """)
    void valueThatIsNotJsonIsRefusedWithItsCause(String value, String cause) {
        assertThatThrownBy(() -> rowsOf(list("{\"url\":\"http://h.test/\"}\n{\"a\":" + value + "}")))
                .hasMessageContainingAll("line 2", cause)
                .hasMessageNotContaining("sesame");
    }

    @Test
    void cellsStayTextInAUrl() throws Exception {
        UrlList source = list("Users\nID;q\na/b?c;x&y=é z\n..;1\n;2\n")
                .urlsFrom(new Template("http://h.test/{id}?q={q}&{{raw}}"), List.of());
        assertThat(rowsOf(source))
                .containsExactly(
                        "http://h.test/a%2Fb%3Fc?q=x%26y%3D%C3%A9%20z&{raw} {ID=a/b?c, q=x&y=é z}", "fault", "fault");
    }

    @Test
    void missingColumnIsNamed() {
        assertThatThrownBy(
                        () -> rowsOf(list("id,name\n1,a\n").urlsFrom(new Template("http://h.test/{nmae}"), List.of())))
                .hasMessageContainingAll("nmae", "id, name");
    }
}
