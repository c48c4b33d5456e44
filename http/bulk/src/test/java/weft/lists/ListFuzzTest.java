package weft.lists;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ListFuzzTest {
    private static final List<String> CELL_PIECES =
            List.of("a", "Zoë", "7", " ", ",", ";", "\t", "|", "\"", "\n", "'", "\\", "𐐀", "=", "-");
    private static final List<String> BYTE_PIECES = List.of(
            "http://h.test/a",
            "h.test",
            "url",
            "sep=",
            ",",
            ";",
            "\t",
            "|",
            "\"",
            "\"",
            "\n",
            "\n",
            "\r",
            "#",
            " ",
            "1",
            "x");

    private final Random random = new Random(1);

    private record Read(List<Row> rows, String failure) {}

    private static Read read(byte[] bytes, String name, Charset encoding, Sniffer sniffer) throws Exception {
        List<Row> all = new ArrayList<>();
        try {
            Lines lines = new Lines(new ByteArrayInputStream(bytes), name, encoding, Lines.LONGEST);
            Rows rows = new Rows(List.of(), lines, new TextRows(sniffer.sniff(lines)), null, Map.of());
            rows.untilFailure().forEachRemaining(all::add);
            return new Read(all, rows.failure().map(ListException::getMessage).orElse(""));
        } catch (ListException refusal) {
            return new Read(all, refusal.getMessage());
        }
    }

    private static Read read(byte[] bytes, Charset encoding) throws Exception {
        return read(bytes, "list.csv", encoding, new Sniffer(false, null, OptionalInt.empty()));
    }

    @Test
    void generatedTableComesBackCellForCell() throws Exception {
        for (int round = 0; round < 1000; round++) {
            String separator = pick(List.of(",", ";", "\t", "|"));
            String lineEnd = pick(List.of("\n", "\r\n", "\r"));
            List<String> names = List.of("name", "note", "size").subList(0, random.nextInt(1, 4));
            int urlColumn = random.nextInt(names.size() + 1);
            StringBuilder table = new StringBuilder(line(names, urlColumn, "url", separator) + lineEnd);
            List<Row> expected = new ArrayList<>();
            for (int number = 1, rows = random.nextInt(6); number <= rows; number++) {
                String url = "https://h.test/" + number + pick(List.of("", "?a=1,2", ";v=1"));
                List<String> cells =
                        names.stream().map(_ -> text(CELL_PIECES, 5)).toList();
                List<String> columns = new ArrayList<>();
                for (int i = 0; i < names.size(); i++) {
                    columns.addAll(List.of(names.get(i), cells.get(i)));
                }
                expected.add(new Row(number, url, columns));
                table.append(line(cells, urlColumn, url, separator)).append(lineEnd);
            }
            byte[] bytes = table.toString().getBytes(Charset.forName(pick(List.of("UTF-8", "UTF-16"))));
            assertThat(read(bytes, UTF_8)).as("%s", table).isEqualTo(new Read(expected, ""));
        }
    }

    @Test
    void anyBytesGiveRowsOrAFailureThatNamesTheList() throws Exception {
        for (int round = 0; round < 4000; round++) {
            byte[] bytes = text(BYTE_PIECES, 30).getBytes(UTF_8);
            for (int flips = random.nextInt(-3, 3); flips > 0 && bytes.length > 0; flips--) {
                bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            }
            Sniffer sniffer = new Sniffer(
                    false,
                    random.nextInt(4) > 0 ? null : pick(List.of("url", "2")),
                    random.nextInt(4) > 0 ? OptionalInt.empty() : OptionalInt.of(random.nextInt(4)));
            Read read = read(bytes, pick(List.of("list", "list.csv", "list.txt")), UTF_8, sniffer);
            assertThat(read.failure()).matches("(?s)|.*list.*");
            assertThat(read.rows().stream().map(Row::number))
                    .containsExactlyElementsOf(
                            LongStream.rangeClosed(1, read.rows().size())
                                    .boxed()
                                    .toList());
        }
    }

    @Test
    void rowsBeforeAnEncodingErrorAreThoseThatTheRightEncodingGives() throws Exception {
        for (int round = 0; round < 3000; round++) {
            byte[] bytes = (text(BYTE_PIECES, 20) + " x é x " + text(BYTE_PIECES, 20)).getBytes(ISO_8859_1);
            Read wrong = read(bytes, UTF_8);
            Read right = read(bytes, ISO_8859_1);
            assertThat(wrong.failure()).isNotEmpty();
            assertThat(right.rows().stream().limit(wrong.rows().size()))
                    .as("%s", new String(bytes, ISO_8859_1))
                    .containsExactlyElementsOf(wrong.rows());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"name;url;size", "Stock\n\n\"sku\",\"Image link\"\n,\n", "sku,where\n", "url\n", "sep=;\na;b"})
    void listWithOnlyAHeaderHasNoRows(String list) throws Exception {
        assertThat(read(list.getBytes(UTF_8), UTF_8)).isEqualTo(new Read(List.of(), ""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"x,", "\"x\","})
    void rowOfTooManyCellsIsRefused(String cell) throws Exception {
        Read read = read(("url,a\nh.test,1\nh.test," + cell.repeat(100_000)).getBytes(UTF_8), UTF_8);
        assertThat(read.rows()).hasSize(1);
        assertThat(read.failure()).contains("line 3", "16384 cells");
    }

    private String line(List<String> cells, int urlColumn, String url, String separator) {
        List<String> all = new ArrayList<>(cells);
        all.add(urlColumn, url);
        return all.stream()
                .map(cell ->
                        cell.contains(separator) || cell.contains("\"") || cell.contains("\n") || random.nextInt(9) == 0
                                ? '"' + cell.replace("\"", "\"\"") + '"'
                                : cell)
                .collect(Collectors.joining(separator));
    }

    private String text(List<String> pieces, int most) {
        return random.ints(random.nextInt(most + 1), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(Collectors.joining());
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
