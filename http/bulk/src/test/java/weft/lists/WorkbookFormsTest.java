package weft.lists;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Workbooks as other programs than Excel write them, spelt out in XML. */
class WorkbookFormsTest {
    private static final String TYPES = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    private static final String NAMESPACES =
            " xmlns='http://schemas.openxmlformats.org/spreadsheetml/2006/main' xmlns:r='" + TYPES + "'";
    private static final String HEADER = row(text("url"), text("note"));
    private static final String URL = text("http://h.test/");

    @TempDir
    Path folder;

    private final Map<String, String> parts = new HashMap<>(
            Map.of(
                    "[Content_Types].xml",
                    "<Types>" + override("styles") + override("sharedStrings") + "</Types>",
                    "xl/workbook.xml",
                    "<workbook" + NAMESPACES + "><sheets><sheet name='One' sheetId='1' r:id='s'/></sheets></workbook>",
                    "xl/_rels/workbook.xml.rels",
                    "<Relationships><Relationship Id='s' Type='" + TYPES
                            + "/worksheet' Target='one.xml'/></Relationships>",
                    "xl/_rels/one.xml.rels",
                    "<Relationships><Relationship Id='a' Target='http://h.test/a'/><Relationship Id='b' Target='http://h.test/b'/></Relationships>"));

    private static String override(String part) {
        return "<Override PartName='/xl/" + part
                + ".xml' ContentType='application/vnd.openxmlformats-officedocument.spreadsheetml." + part + "+xml'/>";
    }

    private static String text(String text) {
        return "<c t='inlineStr'><is><t>" + text + "</t></is></c>";
    }

    private static String row(String... cells) {
        return "<row>" + String.join("", cells) + "</row>";
    }

    private void sheet(String rows, String after) {
        parts.put(
                "xl/one.xml",
                "<worksheet" + NAMESPACES + "><sheetData>" + rows + "</sheetData>" + after + "</worksheet>");
    }

    private Path save() throws IOException {
        Path file = folder.resolve("list.xlsx");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
            for (Map.Entry<String, String> part : parts.entrySet()) {
                zip.putNextEntry(new ZipEntry(part.getKey()));
                zip.write(part.getValue().getBytes(UTF_8));
            }
        }
        return file;
    }

    private List<String> rows() throws Exception {
        return ListFormatsTest.rowsOf(UrlList.of(save()));
    }

    private void assertNote(String cell, String expected) throws Exception {
        sheet(HEADER + row(URL, cell), "");
        assertThat(rows()).containsExactly("http://h.test/ {note=" + expected + "}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            <c t='inlineStr'> <is> <r> <rPr><b/></rPr> <t>a </t> </r> <r><t>b</t></r> </is> </c> | a b
            <c t='inlineStr'><is><t>a</t><rPh><t>guide</t></rPh><phoneticPr/></is></c>           | a
            <c t='s'> <v>0</v> </c>                          | shared
            <c s='7'> <v> 1.50 </v> </c>                     | 1.5
            <c t='b'><v>1</v></c>                            | TRUE
            <c t='e'><f>1/0</f><v>#DIV/0!</v></c>            | #DIV/0!
            <c><v>1234567890123456</v></c>                   | 1234567890123456
            <c><v>1.234567890123456E15</v></c>               | 1234567890123456
            <c><v>-1234567890123456789</v></c>               | -1234567890123456789
            <c><v>1.1000000000000001E+23</v></c>             | 110000000000000000000000
            """)
    void cellReadsAsItIsShownWithoutStyles(String cell, String expected) throws Exception {
        parts.put("xl/sharedStrings.xml", "<sst> <si> <t>shared</t> <rPh><t>guide</t></rPh> </si> </sst>");
        assertNote(cell, expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            31  |                               | 46082    | 2026-03-01
            57  |                               | 46082    | 2026-03-01
            81  |                               | 46082    | 2026-03-01
            32  |                               | 0.375    | 09:00:00
            55  |                               | 0.375    | 09:00:00
            55  |                               | 46082    | 2026-03-01
            14  |                               | 99999999 | 99999999
            170 | [$-411]ggge"\u5E74"m"\u6708"  | 46082    | 2026-03-01
            170 | m"\u6708";@                   | 46082    | 2026-03-01
            170 | h"\u6642"mm"\u5206"           | 0.375    | 09:00:00
            170 | [h]                           | 1.5      | 36:00:00
            46  |                               | -1.2     | -28:48:00
            170 | mm:ss.00                      | 0.375    | 09:00:00
            170 | General                       | 46082    | 46082
            170 | G/\u6A19\u6E96                | 46082    | 46082
            170 | [Red]#,##0_D_M;0.0E+00 "days" | 46082    | 46082
            """)
    void formatTellsDatesFromNumbers(int id, String code, String value, String expected) throws Exception {
        String custom = code == null ? "" : "<numFmts><numFmt numFmtId='170' formatCode='" + code + "'/></numFmts>";
        parts.put(
                "xl/styles.xml",
                "<styleSheet>" + custom + "<cellXfs><xf/><xf numFmtId='" + id + "'/></cellXfs></styleSheet>");
        assertNote("<c s='1'><v>" + value + "</v></c>", expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            <c t='d'><v>2026-03-01</v></c> | date in ISO form in cell B2
            <c t='s'><v> 0 </v></c>        | spaces around the value of cell B2
            <c t='b'><v> 1 </v></c>        | spaces around the value of cell B2
            """)
    void cellThatCannotBeReadIsNamed(String cell, String cause) {
        sheet(HEADER + row(URL, cell), "");
        assertThatThrownBy(this::rows).hasMessageContainingAll(cause, "save it as an ordinary .xlsx");
    }

    @Test
    void copiedFormulaThatCannotBeReadIsNamed() {
        sheet(
                HEADER
                        + row(URL, "<c><f t='shared' si='0' ref='B2:B3'>DAYS360(C2,D2)</f><v>3</v></c>")
                        + row(URL, "<c><f t='shared' si='0'/><v>4</v></c>"),
                "");
        assertThatThrownBy(this::rows).hasMessageContainingAll("formula in row 3", "CSV");
    }

    @Test
    void stylesMayBeLeftOutButNotHidden() throws Exception {
        parts.put("[Content_Types].xml", "<Types/>");
        assertNote("<c s='1'><v>46082</v></c>", "46082");
        parts.put("xl/styles.xml", "<styleSheet><cellXfs><xf/><xf numFmtId='14'/></cellXfs></styleSheet>");
        assertThatThrownBy(this::rows).hasMessageContainingAll("styles", "save it as an ordinary .xlsx");
    }

    @Test
    void conditionalFormatDoesNotMakeANumberADate() throws Exception {
        parts.put("xl/styles.xml", """
                <styleSheet><numFmts><numFmt numFmtId='170' formatCode='000'/></numFmts>
                <cellXfs><xf/><xf numFmtId='170'/></cellXfs>
                <dxfs><dxf><numFmt numFmtId='170' formatCode='yyyy'/></dxf></dxfs></styleSheet>""");
        assertNote("<c s='1'><v>7</v></c>", "007");
    }

    @Test
    void datesMayCountFrom1904() throws Exception {
        parts.compute("xl/workbook.xml", (_, xml) -> xml.replace("<sheets>", "<workbookPr date1904='1'/><sheets>"));
        parts.put("xl/styles.xml", "<styleSheet><cellXfs><xf/><xf numFmtId='14'/></cellXfs></styleSheet>");
        assertNote("<c s='1'><v>44620</v></c>", "2026-03-01");
    }

    @Test
    void strictWorkbookIsRefusedByName() {
        sheet(HEADER + row(text("Download"), text("one")), "<hyperlinks><hyperlink ref='A2' r:id='a'/></hyperlinks>");
        parts.replaceAll((_, xml) ->
                xml.replace("schemas.openxmlformats.org", "purl.oclc.org/ooxml").replace("/2006", ""));
        assertThatThrownBy(this::rows)
                .hasMessageContainingAll("Strict", "save it as an ordinary .xlsx")
                .hasMessageNotContaining("damaged");
    }

    @ParameterizedTest
    @CsvSource({"A2:A4, A3", "A2:B4, A3", "A2:B4, A3:B3"})
    void linkOverSeveralCellsIsTheUrlOfEachRow(String wide, String within) throws Exception {
        sheet(
                HEADER + row(text("Download"), text("x")).repeat(3),
                "<hyperlinks><hyperlink ref='" + within + "' r:id='b'/><hyperlink ref='" + wide
                        + "' r:id='a'/></hyperlinks>");
        assertThat(rows())
                .containsExactly("http://h.test/a {note=x}", "http://h.test/b {note=x}", "http://h.test/a {note=x}");
    }

    @Test
    void linkOfAMergedCellIsFetchedOnce() throws Exception {
        sheet(
                HEADER + row(text("Download"), text("x")) + row("<c/>", "<c/>"),
                "<mergeCells><mergeCell ref='A2:A3'/></mergeCells><hyperlinks><hyperlink ref='A2:A3' r:id='a'/></hyperlinks>");
        assertThat(rows()).containsExactly("http://h.test/a {note=x}");
    }

    @Test
    void linkFormulaThatWasFilledDownIsFollowed() throws Exception {
        sheet(
                HEADER
                        + row(
                                "<c t='str'><f t='shared' si='0' ref='A2:A3'>HYPERLINK(\"http://h.test/a\",B2)</f><v>x</v></c>",
                                text("x"))
                        + row("<c t='str'><f t='shared' si='0'/><v>y</v></c>", text("y")),
                "");
        assertThat(rows()).containsExactly("http://h.test/a {note=x}", "http://h.test/a {note=y}");
    }

    @ParameterizedTest
    @CsvSource({
        "1234567890123450 1234567890123456,",
        "123456789012340 7,",
        "7 1234567890123450 1234567890123460, B3",
        "1.23456789012345E+15, B2",
        "1234567890123456 1.2345678901234568E+17, B3"
    })
    void idThatHasLostDigitsIsNotUsed(String numbers, String refusedCell) throws Exception {
        List<String> ids = List.of(numbers.split(" "));
        sheet(
                HEADER
                        + ids.stream()
                                .map(id -> row(URL, "<c><v>" + id + "</v></c>"))
                                .collect(Collectors.joining()),
                "");
        assertThat(rows()).hasSameSizeAs(ids);
        UrlList byId = UrlList.of(save()).urlsFrom(new Template("http://h.test/{note}"), List.of());
        if (refusedCell == null) {
            assertThat(ListFormatsTest.rowsOf(byId))
                    .zipSatisfy(ids, (row, id) -> assertThat(row).contains("/" + id + " "));
        } else {
            assertThatThrownBy(() -> ListFormatsTest.rowsOf(byId))
                    .hasMessageContainingAll("cell " + refusedCell, "as text");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            <row><c t='s'><v>3</v></c></row>  | missing from the shared strings
            <row r='2000000000'/>             | no valid address
            <row><c></row>                    | damaged
            """)
    void brokenSheetIsRefused(String rows, String cause) {
        sheet(rows, "");
        assertThatThrownBy(this::rows).isInstanceOf(ListException.class).hasMessageContaining(cause);
    }

    @Test
    void emptyFormulasTakeNoMemory() throws Exception {
        String empty = "<c t='str'><f>\"\"</f><v></v></c><c t='str'><f t='shared' si='1'/><v/></c>";
        String first = "<c t='str'><f t='shared' si='1' ref='A3:J80003'>\"\"</f><v/></c>";
        sheet(HEADER + row(URL, text("x")) + row(first) + row(empty.repeat(5)).repeat(80_000), "");
        Process reader = new ProcessBuilder(Stream.of(
                                Path.of(System.getProperty("java.home"), "bin", "java"),
                                "-Xmx24m",
                                "-cp",
                                System.getProperty("java.class.path"),
                                CountRows.class.getName(),
                                save())
                        .map(Object::toString)
                        .toList())
                .redirectErrorStream(true)
                .start();
        assertThat(reader.getInputStream()).asString(UTF_8).endsWith("1 rows");
    }

    static final class CountRows {
        private CountRows() {}

        static void main(String[] args) throws Exception {
            IO.print(ListFormatsTest.rowsOf(UrlList.of(Path.of(args[0]))).size() + " rows");
        }
    }
}
