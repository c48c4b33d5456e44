package weft.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weft.lists.Rows;
import weft.lists.UrlList;

class BodyTemplateTest {
    /** A ~ stands for a line break. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            url,age~http://h.test/,7~http://h.test/,                          | [null, ""]
            url,age~http://h.test/,7~http://h.test/,""                        | [null, ""]
            url,age~http://h.test/,7~http://h.test/                           | [null, ""]
            {"url":"http://h.test/","age":7}~{"url":"http://h.test/"}          | [null, ""]
            {"url":"http://h.test/","age":7}~{"url":"http://h.test/","age":""} | ["", ""]
            """)
    void emptyCellIsNullUnlessItIsQuotedOrTyped(String list, String body) throws Exception {
        BodyTemplate template = BodyTemplate.of("application/json", "[{age}, \"{age}\"]");
        byte[] bytes = list.replace('~', '\n').getBytes(UTF_8);
        try (Rows rows = UrlList.of(new ByteArrayInputStream(bytes), "list").rows()) {
            assertThat(rows).map(row -> template.textFor(rows, row)).containsExactly("[7, \"7\"]", body);
        }
    }
}
