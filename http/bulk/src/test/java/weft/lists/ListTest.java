package weft.lists;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** In the cases, A and B stand for two URLs. */
class ListTest {
    private OptionalInt headerLine = OptionalInt.empty();

    private Rows open(String name, String text, String urlColumn) throws Exception {
        byte[] bytes = text.replaceAll("\\b([AB])\\b", "http://h.test/$1").getBytes(UTF_8);
        Lines lines = new Lines(new ByteArrayInputStream(bytes), name, UTF_8, Lines.LONGEST);
        return new Rows(
                List.of(), lines, new TextRows(new Sniffer(false, urlColumn, headerLine).sniff(lines)), null, Map.of());
    }

    private String read(String name, String text, String urlColumn) throws Exception {
        Rows rows = open(name, text, urlColumn);
        StringJoiner all = new StringJoiner(" / ");
        rows.untilFailure()
                .forEachRemaining(
                        row -> all.add(row.input() + (row.namesAndCells().isEmpty() ? "" : " " + row.namesAndCells())));
        rows.failure().ifPresent(failure -> all.add(failure.getMessage()));
        return all.toString().replace("http://h.test/", "");
    }

    static Stream<Arguments> lists() {
        String table = "A [sku, 007] / B [sku, 008]";
        return Stream.of(
                Arguments.of("A\nB", "A / B"),
                Arguments.of("\uFEFFMy links\r\n\r\nURL\r\nA\r\n# B\r\nB\r\n", "A / B"),
                Arguments.of("not a url\nA\nurl", "not a url / A / url"),
                Arguments.of("A,x\nB\nA,y,z", "A,x / B / A,y,z"),
                Arguments.of("A?a=1,2\nB?a=3,4\nA?a=5,6", "A?a=1,2 / B?a=3,4 / A?a=5,6"),
                Arguments.of("A/w_1,h_2/i.png\n".repeat(3), "A/w_1,h_2/i.png / A/w_1,h_2/i.png / A/w_1,h_2/i.png"),
                Arguments.of("A;v=1\nB;v=2\nA;v=3", "A;v=1 / B;v=2 / A;v=3"),
                Arguments.of("url\nA,x\nB,y\nA,z", "A,x / B,y / A,z"),
                Arguments.of("link\n\"A,x\"\nB", "A,x / B"),
                Arguments.of("A\t\nB\t\n", "A\t / B\t"),
                Arguments.of("sku,url\n007,A\n008,B", table),
                Arguments.of("url;sku\nA;007\n;\nB;008", table),
                Arguments.of("sku\twhere\n007\tA\n008\tB", table),
                Arguments.of("sku|url\r007|A\r008|B", table),
                Arguments.of("\"sku\",\"url\"\n\"007\",\"A\"\n\"\",\"\"\n\"008\",\"B\"", table),
                Arguments.of("Link report,\n\"Made in March, 2026\",\n,\nsku,url\n007,A\n008,B", table),
                Arguments.of("sep=;\nsku;url\n007;A\n008;B", table),
                Arguments.of("# it's \"odd\nsku,url\n007,A\n# 009,B\n008,B", table),
                Arguments.of("007,A\n008,B", "A [1, 007] / B [1, 008]"),
                Arguments.of("006,n/a\n007,A", "n/a [1, 006] / A [1, 007]"),
                Arguments.of("sku,url\n005,\n006\n007,A", " [sku, 005] /  [sku, 006] / A [sku, 007]"),
                Arguments.of("A,blue egg\nB,red spam", "A [2, blue egg] / B [2, red spam]"),
                Arguments.of("h.test,007\nwww.h.test,008", "h.test [2, 007] / www.h.test [2, 008]"),
                Arguments.of("url;price\nA;1,5\nB;2,5", "A [price, 1,5] / B [price, 2,5]"),
                Arguments.of("file,mail,url\na.pdf,a@h.test,A", "A [file, a.pdf, mail, a@h.test]"),
                Arguments.of(",url,x,x\n0,A,1,2,3", "A [1, 0, x, 1, x_4, 2, 5, 3]"),
                Arguments.of("#,url\n1,A", "A [#, 1]"),
                Arguments.of("colour,url\n#fff,A\n#000,B", "A [colour, #fff] / B [colour, #000]"),
                Arguments.of(
                        "note,url\n\"one\r\n\r\n# \"\"two\"\", 3\",A\n5\" nail,B",
                        "A [note, one\n\n# \"two\", 3] / B [note, 5\" nail]"),
                Arguments.of(
                        "n,url\n1,A\n\"2,A\n3,B\n\"4\",B",
                        "A [n, 1] / line 3 of the pipe opens a quote that is not closed"),
                Arguments.of("A\n" + "x".repeat(2 << 20), "A / line 2 of the pipe is longer than 1048576 characters"),
                Arguments.of(
                        "Name,Photo\nAnn,\nBob,see website\nCy,A",
                        " [Name, Ann] / see website [Name, Bob] / A [Name, Cy]"),
                Arguments.of("url\nn/a\nsite closed\nB", "n/a / site closed / B"),
                Arguments.of("n,url\n1,A\n#2,B\n#REF!,", "A [n, 1] / B [n, #2] /  [n, #REF!]"),
                Arguments.of("url,n\nA,1\n#B,2", "A [n, 1]"),
                Arguments.of("url,note\nA,\"see\nB, slow\nend\"", "A [note, see\nB, slow\nend]"),
                Arguments.of("url,size\nA,\"5 inch\nB,7\" wide", "line 2 of the pipe opens a quote that is not closed"),
                Arguments.of(
                        "url\tt\nA\t\"Hi\" live\nB\t\"open\nA\tx", "A [t, \"Hi\" live] / B [t, \"open] / A [t, x]"),
                Arguments.of("stock.xlsx\nuser.name,user.url\nAnn,A", "A [user.name, Ann]"),
                Arguments.of(
                        "file,url\n" + "p.jpg,\n".repeat(9) + "p.jpg,A",
                        " [file, p.jpg] / ".repeat(9) + "A [file, p.jpg]"),
                Arguments.of("", ""));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("lists")
    void listAsPeopleSaveItGivesItsRows(String text, String expected) throws Exception {
        assertThat(read("the pipe", text, null)).isEqualTo(expected);
    }

    @Test
    void twoUrlColumnsAreNamedAndOneCanBeChosen() throws Exception {
        String text = "page,Image URL\nA,B";
        assertThatThrownBy(() -> read("x", text, null)).hasMessageContainingAll("'page' and 'Image URL'", "urlColumn(");
        assertThatThrownBy(() -> read("x", "A,B", null)).hasMessageContaining("1 and 2");
        assertThat(List.of(read("x", text, "image url"), read("x", text, "2"))).containsOnly("B [page, A]");
        assertThatThrownBy(() -> read("x", text, "link")).hasMessageContaining("Its columns are page, Image URL");
        assertThatThrownBy(() -> read("x", text, "3")).hasMessageContaining("no column '3'");
    }

    @Test
    void commaThatCouldBeEitherGoesByTheFilesNameOrIsAskedAbout() throws Exception {
        String text = "A,1\nB,2\nA,3";
        assertThat(read("a.txt", text, null)).isEqualTo("A,1 / B,2 / A,3");
        assertThat(List.of(read("a.CSV", text, null), read("the pipe", text, "1")))
                .containsOnly("A [2, 1] / B [2, 2] / A [2, 3]");
        assertThatThrownBy(() -> read("the pipe", text, null)).hasMessageContainingAll("plain()", "urlColumn(");
    }

    @Test
    void pipeThatPausesGivesItsFirstRow() throws Exception {
        try (PipedOutputStream writer = new PipedOutputStream()) {
            PipedInputStream pipe = new PipedInputStream(writer);
            writer.write("http://h.test/1\n".getBytes(UTF_8));
            Lines lines = new Lines(pipe, "the pipe", UTF_8, Lines.LONGEST);
            Rows rows = new Rows(
                    List.of(), lines, new TextRows(new Sniffer(false, null, headerLine).sniff(lines)), null, Map.of());
            assertThat(rows.iterator().next().number()).isEqualTo(1);
            writer.write("http://h.test/2\n".getBytes(UTF_8));
            assertThat(rows.iterator().next().input()).isEqualTo("http://h.test/2");
        }
    }

    @Test
    void anyTextGivesAMessageOrKeepsEveryUrlThatIsNoComment() throws Exception {
        List<String> pieces = List.of(
                "\n", "\n", "\r\n", ",", ",", ";", "\t", "|", "\"", " ", "url", "x", "7", "\nsep=;\n", ",A,", "\nA\n");
        Random random = new Random(1);
        for (int i = 0; i < 3000; i++) {
            String text = random.ints(random.nextInt(16), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining());
            try {
                String rows = read("the pipe", text, null);
                assertThat(rows.contains("is not closed") || rows.split("A", -1).length == text.split("A", -1).length)
                        .as(text)
                        .isTrue();
            } catch (ListException refused) {
                assertThat(refused).hasMessageContaining("urlColumn(");
            }
        }
    }

    @Test
    void csvFileIsATableEvenIfRaggedOrTitled() throws Exception {
        assertThat(read("a.csv", "A,red,1\nB,blue", null)).isEqualTo("A [2, red, 3, 1] / B [2, blue]");
        assertThat(read("a.csv", "Product links\nA,1\nB,2", null)).isEqualTo("A [2, 1] / B [2, 2]");
    }

    @Test
    void headerLineOverridesTheGuess() throws Exception {
        String text = "Ann,pending\nName,Image\nCy,A";
        headerLine = OptionalInt.of(2);
        assertThat(read("x", text, null)).isEqualTo("A [Name, Cy]");
        headerLine = OptionalInt.of(0);
        assertThat(read("x", text, null)).isEqualTo("pending [1, Ann] / Image [1, Name] / A [1, Cy]");
    }
}
