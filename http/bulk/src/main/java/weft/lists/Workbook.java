package weft.lists;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import javax.xml.stream.XMLStreamException;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;
import weft.http.advice.Explanation;
import weft.http.advice.Setting;

/** Writes the right sheet of an .xlsx workbook as CSV, a line to a row, so that the table reader can do the rest. */
final class Workbook {
    private static final int ROWS_SURVEYED = 1000;

    /** The texts of a workbook are all held in memory. */
    private static final long MOST_TEXT_BYTES = Runtime.getRuntime().maxMemory() / 4;

    /** @param hasUrls false if they come from a template, which uses those {@code columns} */
    record Wanted(@Nullable String sheet, @Nullable String urlColumn, List<String> columns, boolean hasUrls) {
        boolean isNamedBy(String cell) {
            return (urlColumn == null ? columns : List.of(urlColumn)).stream().anyMatch(cell.strip()::equalsIgnoreCase);
        }
    }

    /** What the top of a sheet holds. Each set is of columns. */
    private record Survey(
            Sheet sheet,
            SheetLinks links,
            BitSet filled,
            BitSet withUrls,
            BitSet withLinks,
            BitSet named,
            SheetXml xml) {
        /** A name that links to its page stays a name, as long as some other column has the URLs. */
        boolean followsLinksIn(int column) {
            return withUrls.isEmpty() || withUrls.get(column) || named.get(column);
        }
    }

    /** A cell that is shown down to that row. */
    private record Merged(String text, int lastRow) {}

    private final String name;
    private final Wanted wanted;

    private Workbook(String name, Wanted wanted) {
        this.name = name;
        this.wanted = wanted;
    }

    static Scratch toTable(InputStream bytes, String name, Wanted wanted) throws IOException {
        Path copy = Files.createTempFile("weft-list", ".xlsx");
        try {
            Files.copy(bytes, copy, StandardCopyOption.REPLACE_EXISTING);
            return new Workbook(name, wanted).convert(copy.toFile());
        } catch (ListException e) {
            throw e;
        } catch (ZipException | XMLStreamException | RuntimeException e) {
            throw new ListException(name + " is a damaged workbook or archive: " + e.getMessage());
        } finally {
            Files.delete(copy);
        }
    }

    private Scratch convert(File file) throws IOException, XMLStreamException {
        try (ZipFile zip = new ZipFile(file)) {
            checkIsWorkbook(zip);
            try (ReadableWorkbook book = new ReadableWorkbook(file, new ReadingOptions(true, true))) {
                List<Survey> surveys = new ArrayList<>();
                for (Sheet sheet : candidatesIn(book)) {
                    surveys.add(survey(sheet, new SheetXml(zip, sheet.getId())));
                }
                return write(choose(surveys));
            }
        }
    }

    private void checkIsWorkbook(ZipFile zip) {
        if (zip.getEntry("xl/workbook.xml") == null) {
            Map<String, String> others = Map.of(
                    "xl/workbook.bin",
                    "a binary Excel workbook (.xlsb)",
                    "content.xml",
                    "an OpenDocument file, such as .ods",
                    "word/document.xml",
                    "a Word document",
                    "Index/Document.iwa",
                    "a Numbers or Pages file");
            throw FileKind.unread(
                    name,
                    others.keySet().stream()
                            .filter(part -> zip.getEntry(part) != null)
                            .map(others::get)
                            .findFirst()
                            .orElse("a ZIP archive"));
        }
        ZipEntry texts = zip.getEntry("xl/sharedStrings.xml");
        if (texts != null && texts.getSize() > MOST_TEXT_BYTES) {
            throw new ListException(name + " has over " + (MOST_TEXT_BYTES >> 20)
                    + " MiB of text, which does not fit in the heap. Save it as CSV");
        }
    }

    private List<Sheet> candidatesIn(ReadableWorkbook book) {
        List<Sheet> sheets = book.getSheets()
                .filter(sheet -> wanted.sheet == null
                        ? sheet.getVisibility() == SheetVisibility.VISIBLE
                        : sheet.getName().strip().equalsIgnoreCase(wanted.sheet.strip()))
                .toList();
        if (sheets.isEmpty()) {
            throw new ListException(name + " has no such sheet. Its sheets are " + namesOf(book.getSheets()));
        }
        return sheets;
    }

    private Survey choose(List<Survey> surveys) {
        List<Survey> filled =
                surveys.stream().filter(each -> !each.filled.isEmpty()).toList();
        List<Survey> fit = filled.stream()
                .filter(each ->
                        wanted.hasUrls ? !each.withUrls.isEmpty() || !each.withLinks.isEmpty() : !each.named.isEmpty())
                .toList();
        List<Survey> best = fit.isEmpty() ? filled : fit;
        if (best.size() > 1) {
            throw new ListException(Explanation.of(
                    name + " has " + (fit.isEmpty() ? "several sheets: " : "rows in the sheets ")
                            + namesOf(best.stream().map(Survey::sheet)) + ". Choose one with ",
                    Setting.of("sheet")));
        }
        return best.isEmpty() ? surveys.getFirst() : best.getFirst();
    }

    private Survey survey(Sheet sheet, SheetXml xml) throws IOException {
        SheetLinks links = new SheetLinks(xml.links);
        Survey survey = new Survey(sheet, links, new BitSet(), new BitSet(), new BitSet(), new BitSet(), xml);
        Map<Integer, Integer> shownUrls = new HashMap<>();
        Map<Integer, Integer> hiddenUrls = new HashMap<>();

        try (Stream<Row> rows = sheet.openStream()) {
            rows.limit(ROWS_SURVEYED).flatMap(Workbook::cellsOf).forEach(cell -> {
                String text = CellText.of(cell);
                mark(survey.filled, cell, !text.isBlank());
                if (Layout.urlScore(text) == 3 || links.hasLink(cell)) {
                    (Layout.urlScore(text) == 3 ? shownUrls : hiddenUrls).merge(cell.getColumnIndex(), 1, Integer::sum);
                }
                mark(survey.withLinks, cell, Layout.urlScore(text) > 0 || links.hasLink(cell));
                mark(survey.named, cell, wanted.isNamedBy(text));
            });
        }
        // A source's URL in the title makes no column of URLs.
        int mostHidden =
                hiddenUrls.values().stream().max(Comparator.naturalOrder()).orElse(0);
        shownUrls.forEach((column, count) -> survey.withUrls.set(column, 2 * count > mostHidden));
        return survey;
    }

    private Scratch write(Survey survey) throws IOException {
        Scratch table = new Scratch();
        try (Stream<Row> rows = survey.sheet.openStream()) {
            Writer out = new BufferedWriter(new OutputStreamWriter(table.output(), UTF_8));
            int line = 1;
            Map<Integer, Merged> merged = new HashMap<>();
            for (var row : (Iterable<Row>) rows::iterator) {
                out.write("\n".repeat(Math.max(0, row.getRowNum() - line)) + lineOf(row, survey, merged) + "\n");
                line = row.getRowNum() + 1;
            }
            out.flush();
            return table;
        } catch (Throwable failed) {
            table.close();
            throw failed;
        }
    }

    /** Empty columns on the left are no part of the table. */
    private String lineOf(Row row, Survey survey, Map<Integer, Merged> merged) {
        String[] cells = new String[Math.max(row.getCellCount(), survey.filled.length())];
        Arrays.fill(cells, "");
        cellsOf(row).forEach(cell -> {
            String text = textOrLink(cell, survey);
            cells[cell.getColumnIndex()] = text;
            // To repeat a URL, or a header of two rows, would make requests that nobody has listed.
            Optional.ofNullable(
                            survey.xml.lastRowsOfMerged.get(cell.getAddress().toString()))
                    .filter(_ -> Layout.urlScore(text) < 3 && !wanted.isNamedBy(text))
                    .ifPresent(last -> merged.put(cell.getColumnIndex(), new Merged(text, last)));
        });
        merged.values().removeIf(above -> above.lastRow < row.getRowNum());
        if (Stream.of(cells).anyMatch(text -> !text.isEmpty())) {
            merged.forEach((column, above) ->
                    Arrays.fill(cells, Math.min(column, cells.length), Math.min(column + 1, cells.length), above.text));
        }
        int first = Math.max(0, survey.filled.nextSetBit(0));
        int end = cells.length;
        while (end > survey.filled.length() && cells[end - 1].isEmpty()) {
            end--;
        }
        return Arrays.stream(cells, Math.min(first, end), end)
                .map(Workbook::quoted)
                .collect(Collectors.joining(","));
    }

    /** A whole URL is taken as it is shown, since a cell that has been typed over keeps its old link. */
    private String textOrLink(Cell cell, Survey survey) {
        if (cell.getFormula() != null
                && cell.getValue() == null
                && CellText.of(cell).isEmpty()
                && !survey.xml.emptyTexts.contains(cell.getAddress().toString())
                && !survey.links.hasLink(cell)) {
            throw new ListException("the formula in cell " + cell.getAddress() + " of " + name
                    + " has never been worked out. Open the workbook in Excel or LibreOffice, and save it");
        }
        String text = CellText.of(cell);
        if (!wanted.hasUrls
                || Layout.urlScore(text) == 3
                || !survey.followsLinksIn(cell.getColumnIndex())
                || !survey.links.hasLink(cell)) {
            return text;
        }
        return survey.links
                .targetOf(cell)
                .orElseThrow(() -> new ListException("the link in cell " + cell.getAddress() + " of " + name
                        + " is worked out by a formula. Put the URLs in a column of their own"));
    }

    private static Stream<Cell> cellsOf(Row row) {
        return row.stream().filter(Objects::nonNull);
    }

    private static void mark(BitSet columns, Cell cell, boolean marked) {
        if (marked) {
            columns.set(cell.getColumnIndex());
        }
    }

    private static String quoted(String cell) {
        return cell.matches("[^\",\r\n]*+") ? cell : '"' + cell.replace("\"", "\"\"") + '"';
    }

    private static String namesOf(Stream<Sheet> sheets) {
        return sheets.map(sheet -> "'" + sheet.getName() + "'").collect(Collectors.joining(" and "));
    }
}
