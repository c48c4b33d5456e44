package weft.lists;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.function.UnaryOperator;
import org.dhatim.fastexcel.HyperLink;
import org.dhatim.fastexcel.VisibilityState;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkbookTest {
    private static final List<String> CLEAN =
            List.of("http://h.test/1 {name=one, size=7}", "http://h.test/2 {name=two, too, size=0.3}");

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final org.dhatim.fastexcel.Workbook book = new org.dhatim.fastexcel.Workbook(bytes, "test", null);

    private static void fill(Worksheet sheet, int top, int left) {
        sheet.value(top, left, "name");
        sheet.value(top, left + 1, "url");
        sheet.value(top, left + 2, "size");
        sheet.value(top + 1, left, "one");
        sheet.value(top + 1, left + 1, "http://h.test/1");
        sheet.value(top + 1, left + 2, 7.0);
        sheet.value(top + 3, left, "two, too");
        sheet.value(top + 3, left + 1, "http://h.test/2");
        sheet.value(top + 3, left + 2, 0.1 + 0.2);
    }

    private List<String> rows(UnaryOperator<UrlList> setUp) throws Exception {
        if (bytes.size() == 0) {
            book.finish();
        }
        return ListFormatsTest.rowsOf(
                setUp.apply(UrlList.of(new ByteArrayInputStream(bytes.toByteArray()), "list.xlsx")));
    }

    @Test
    void titlesEmptyRowsAndOtherSheetsChangeNothing() throws Exception {
        book.newWorksheet("About").value(0, 0, "The files of the survey");
        Worksheet sheet = book.newWorksheet("Files");
        sheet.value(0, 2, "Survey, 2026");
        sheet.value(1, 2, "Exported in March");
        fill(sheet, 3, 2);
        book.newWorksheet("Empty");
        Worksheet hidden = book.newWorksheet("Old");
        fill(hidden, 0, 0);
        hidden.setVisibilityState(VisibilityState.HIDDEN);
        assertThat(rows(list -> list)).isEqualTo(CLEAN);
    }

    @Test
    void linksBehindTextAreTheUrls() throws Exception {
        Worksheet sheet = book.newWorksheet("Files");
        fill(sheet, 0, 0);
        sheet.hyperlink(1, 1, new HyperLink("http://h.test/1", "Download"));
        sheet.formula(3, 1, "HYPERLINK(\"http://h.test/2\",\"Download\")");
        assertThat(rows(list -> list)).isEqualTo(CLEAN);
    }

    @Test
    void linkThatAFormulaWorksOutIsNamed() {
        Worksheet sheet = book.newWorksheet("Files");
        sheet.value(0, 0, "url");
        sheet.formula(1, 0, "HYPERLINK(B2,\"Download\")");
        assertThatThrownBy(() -> rows(list -> list)).hasMessageContaining("cell A2");
    }

    @Test
    void twoSheetsWithUrlsNeedAChoice() throws Exception {
        book.newWorksheet("May").value(0, 0, "http://h.test/may");
        fill(book.newWorksheet("June"), 0, 0);
        assertThatThrownBy(() -> rows(list -> list)).hasMessageContainingAll("'May' and 'June'", "sheet()");
        assertThatThrownBy(() -> rows(list -> list.sheet("July"))).hasMessageContaining("no such sheet");
        assertThat(rows(list -> list.sheet("june"))).isEqualTo(CLEAN);
    }

    @Test
    void datesAndCodesReadAsTheyAreShown() throws Exception {
        Worksheet sheet = book.newWorksheet("Orders");
        sheet.value(0, 0, "zip");
        sheet.value(0, 1, "day");
        sheet.value(1, 0, 1234);
        sheet.style(1, 0).format("00000").set();
        sheet.value(1, 1, LocalDate.of(2026, 3, 1));
        sheet.style(1, 1).format("dd.mm.yyyy").set();
        assertThat(rows(list -> list.urlsFrom(new Template("http://h.test/{zip}/{day}"), List.of())))
                .containsExactly("http://h.test/01234/2026-03-01 {zip=01234, day=2026-03-01}");
    }

    @Test
    void damagedWorkbookIsRefused() throws Exception {
        fill(book.newWorksheet("Files"), 0, 0);
        book.finish();
        UrlList cut = UrlList.of(new ByteArrayInputStream(bytes.toByteArray(), 0, bytes.size() / 2), "list.xlsx");
        assertThatThrownBy(cut::rows).isInstanceOf(ListException.class).hasMessageContaining("damaged");
    }

    @Test
    void sourceInTheTitleDoesNotHideTheLinks() throws Exception {
        Worksheet sheet = book.newWorksheet("Files");
        sheet.value(0, 0, "http://h.test/about");
        sheet.value(2, 0, "name");
        sheet.value(2, 1, "link");
        for (int row = 3; row < 6; row++) {
            sheet.value(row, 0, "file");
            sheet.hyperlink(row, 1, new HyperLink("http://h.test/" + row, "Download"));
        }
        assertThat(rows(list -> list)).hasSize(3).startsWith("http://h.test/3 {name=file}");
    }

    @Test
    void mergedCellsTimesAndLineBreaksReadAsTheyAreShown() throws Exception {
        Worksheet sheet = book.newWorksheet("Files");
        fill(sheet, 0, 0);
        sheet.value(1, 0, "a_x000D_b");
        sheet.value(1, 2, 9.5 / 24);
        sheet.style(1, 2).format("hh:mm").set();
        sheet.value(3, 2, (String) null);
        sheet.range(1, 2, 3, 2).merge();
        assertThat(rows(list -> list))
                .containsExactly(
                        "http://h.test/1 {name=a\nb, size=09:30:00}", "http://h.test/2 {name=two, too, size=09:30:00}");
    }

    @Test
    void formulaThatWasNeverWorkedOutIsNamed() {
        Worksheet sheet = book.newWorksheet("Files");
        fill(sheet, 0, 0);
        sheet.formula(1, 2, "1+1");
        assertThatThrownBy(() -> rows(list -> list)).hasMessageContaining("cell C2");
    }

    /** The first form is that of a program which works nothing out, and the others are Excel's. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            <c r="B2"><f>1+1</f><v/></c>                      | cell B2
            <c r="B2" t="str"><f>""</f><v></v></c>            | {day=}
            <c r="B2" s="1"><f>NOW()</f><v>46082.5</v></c>    | {day=2026-03-01T12:00}
            """)
    void formulaGivesItsSavedValueOrIsNamed(String cell, String expected, @TempDir Path folder) throws Exception {
        Worksheet sheet = book.newWorksheet("Files");
        sheet.value(0, 0, "url");
        sheet.value(0, 1, "day");
        sheet.value(1, 0, "http://h.test/");
        sheet.value(1, 1, 1);
        sheet.style(1, 1).format("yyyy-mm-dd hh:mm").set();
        book.finish();
        Path file = Files.write(folder.resolve("list.xlsx"), bytes.toByteArray());
        try (FileSystem zip = FileSystems.newFileSystem(file)) {
            Path xml = zip.getPath("xl/worksheets/sheet1.xml");
            Files.writeString(xml, Files.readString(xml).replaceFirst("<c r=\"B2\".*?</c>", cell));
        }
        if (expected.startsWith("cell")) {
            assertThatThrownBy(() -> ListFormatsTest.rowsOf(UrlList.of(file))).hasMessageContaining(expected);
        } else {
            assertThat(ListFormatsTest.rowsOf(UrlList.of(file))).containsExactly("http://h.test/ " + expected);
        }
    }

    @Test
    void mergedUrlIsFetchedOnce() throws Exception {
        Worksheet sheet = book.newWorksheet("Files");
        fill(sheet, 0, 0);
        sheet.value(2, 0, "a note");
        sheet.range(1, 1, 2, 1).merge();
        assertThat(rows(list -> list))
                .hasSize(3)
                .filteredOn(row -> row.startsWith("http://h.test/1"))
                .hasSize(1);
    }
}
