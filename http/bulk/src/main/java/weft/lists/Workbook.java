package weft.lists;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import javax.xml.stream.XMLStreamException;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;
import weft.http.advice.Explanation;
import weft.http.advice.Setting;
import weft.lists.SheetXml.SheetCell;

/** Opens an .xlsx workbook with fastexcel, and picks the right sheet. */
final class Workbook {
    static final String RELATIONSHIPS = "/xl/_rels/workbook.xml.rels";
    private static final String CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.";

    /** The shared strings are all held in memory. */
    private static final long MOST_TEXT_BYTES = Runtime.getRuntime().maxMemory() / 4;

    private static final Map<String, String> OTHER_FORMATS = Map.of(
            "/xl/workbook.bin", "a binary Excel workbook (.xlsb)",
            "/content.xml", "an OpenDocument file, such as .ods",
            "/word/document.xml", "a Word document",
            "/Index/Document.iwa", "a Numbers or Pages file");

    /** @param hasUrls false if they come from a template, which uses those {@code columns} */
    record Wanted(@Nullable String sheet, @Nullable String urlColumn, List<String> columns, boolean hasUrls) {
        boolean isNamedBy(String cell) {
            return (urlColumn == null ? columns : List.of(urlColumn)).stream().anyMatch(cell.strip()::equalsIgnoreCase);
        }
    }

    private record Candidate(Sheet sheet, SheetXml xml, Survey survey) {}

    private final ZipFile zip;
    private final String name;
    private final Wanted wanted;

    private Workbook(ZipFile zip, String name, Wanted wanted) {
        this.zip = zip;
        this.name = name;
        this.wanted = wanted;
    }

    static SheetTable toTable(InputStream bytes, String name, Wanted wanted) throws IOException {
        Path copy = Files.createTempFile("weft-list", ".xlsx");
        try {
            Files.copy(bytes, copy, StandardCopyOption.REPLACE_EXISTING);
            try (ZipFile zip = new ZipFile(copy.toFile())) {
                return new Workbook(zip, name, wanted).convert(copy.toFile());
            }
        } catch (ListException e) {
            throw e;
        } catch (ZipException | XMLStreamException | RuntimeException e) {
            throw new ListException(name + " is a damaged workbook or archive: "
                    + String.valueOf(e.getMessage()).replace('\n', ' ')
                    + ". If a spreadsheet program opens it, save it as CSV");
        } finally {
            Files.delete(copy);
        }
    }

    /** For a workbook that is sound, but that fastexcel cannot read. */
    static ListException unreadable(String name, String cause) {
        return new ListException(name + " " + cause
                + ", which Weft does not read. Open it in Excel or LibreOffice, and save it as an ordinary .xlsx");
    }

    private SheetTable convert(File file) throws IOException, XMLStreamException {
        checkIsWorkbook();
        Map<String, String> parts = SheetXml.pairsIn(zip, "/[Content_Types].xml", "ContentType", "PartName");
        String styles = parts.getOrDefault(CONTENT_TYPE + "styles+xml", "");
        if (!has(styles) && has("/xl/styles.xml")) {
            throw unreadable(name, "has styles that its [Content_Types].xml leaves out");
        }
        // fastexcel lets a conditional format replace the code of a cell's format with the same id.
        CellText cellText = new CellText(SheetXml.pairsIn(zip, styles, "numFmtId", "formatCode"));
        int sharedStrings = countStrings(parts.getOrDefault(CONTENT_TYPE + "sharedStrings+xml", ""));

        try (ReadableWorkbook book = new ReadableWorkbook(file, new ReadingOptions(has(styles), true))) {
            List<Candidate> candidates = new ArrayList<>();
            for (Sheet sheet : book.getSheets().filter(this::isWanted).toList()) {
                SheetXml xml = new SheetXml(zip, sheet, name, sharedStrings, cellText);
                candidates.add(new Candidate(sheet, xml, new Survey(xml, wanted)));
            }
            if (candidates.isEmpty()) {
                throw new ListException(name + " has no such sheet. Its sheets are " + namesOf(book.getSheets()));
            }
            Candidate chosen = choose(candidates);
            return SheetTable.write(chosen.xml, chosen.survey, name, wanted);
        }
    }

    private void checkIsWorkbook() throws IOException, XMLStreamException {
        if (!has("/xl/workbook.xml")) {
            throw FileKind.unread(
                    name,
                    OTHER_FORMATS.keySet().stream()
                            .filter(this::has)
                            .map(OTHER_FORMATS::get)
                            .findFirst()
                            .orElse("a ZIP archive"));
        }
        if (SheetXml.pairsIn(zip, RELATIONSHIPS, "Id", "Type").values().stream()
                .anyMatch(type -> type.startsWith("http://purl.oclc.org/ooxml/"))) {
            throw unreadable(name, "is a Strict Open XML workbook");
        }
    }

    private int countStrings(String part) throws IOException, XMLStreamException {
        ZipEntry texts = SheetXml.entryOf(zip, part);
        if (texts != null && texts.getSize() > MOST_TEXT_BYTES) {
            throw new ListException(name + " has over " + (MOST_TEXT_BYTES >> 20)
                    + " MiB of text, which does not fit in the heap. Save it as CSV");
        }
        int[] count = {0};
        SheetXml.forEach(zip, part, xml -> count[0] += xml.getLocalName().equals("si") ? 1 : 0);
        return count[0];
    }

    private boolean has(String part) {
        return SheetXml.entryOf(zip, part) != null;
    }

    private boolean isWanted(Sheet sheet) {
        return wanted.sheet == null
                ? sheet.getVisibility() == SheetVisibility.VISIBLE
                : sheet.getName().strip().equalsIgnoreCase(wanted.sheet.strip());
    }

    private Candidate choose(List<Candidate> candidates) {
        List<Candidate> filled =
                candidates.stream().filter(each -> each.survey.endColumn() > 0).toList();
        List<Candidate> fit = filled.stream()
                .filter(each -> wanted.hasUrls ? each.survey.hasUrls() : each.survey.hasWantedName())
                .toList();
        List<Candidate> best = fit.isEmpty() ? filled : fit;
        if (best.size() > 1) {
            throw new ListException(Explanation.of(
                    name + " has " + (fit.isEmpty() ? "several sheets: " : "rows in the sheets ")
                            + namesOf(best.stream().map(Candidate::sheet)) + ". Choose one with ",
                    Setting.of("sheet")));
        }
        return best.isEmpty() ? candidates.getFirst() : best.getFirst();
    }

    private static String namesOf(Stream<Sheet> sheets) {
        return sheets.map(sheet -> "'" + sheet.getName() + "'").collect(Collectors.joining(" and "));
    }

    /** What the columns at the top of a sheet hold. */
    static final class Survey {
        private static final int ROWS_SURVEYED = 1000;

        private final BitSet filled = new BitSet();
        private final BitSet named = new BitSet();
        private final BitSet showingUrls = new BitSet();
        private final Map<Integer, Integer> shownUrls = new HashMap<>();
        private final Map<Integer, Integer> hiddenUrls = new HashMap<>();
        private boolean hasUrls;

        private Survey(SheetXml xml, Wanted wanted) throws IOException, XMLStreamException {
            xml.forEachRow(ROWS_SURVEYED, (_, row) -> row.forEach(cell -> note(cell, wanted)));
            // A source's URL in the title makes no column of URLs.
            int mostHidden =
                    hiddenUrls.values().stream().max(Comparator.naturalOrder()).orElse(0);
            shownUrls.forEach((column, count) -> showingUrls.set(column, 2 * count > mostHidden));
        }

        private void note(SheetCell cell, Wanted wanted) {
            int urlScore = Layout.urlScore(cell.text());
            if (urlScore == 3 || cell.link() != null) {
                (urlScore == 3 ? shownUrls : hiddenUrls).merge(cell.column(), 1, Integer::sum);
            }
            hasUrls |= urlScore > 0 || cell.link() != null;
            if (!cell.text().isBlank()) {
                filled.set(cell.column());
            }
            if (wanted.isNamedBy(cell.text())) {
                named.set(cell.column());
            }
        }

        /** Empty columns on the left are no part of the table. */
        int firstColumn() {
            return Math.max(0, filled.nextSetBit(0));
        }

        /** One past the last column that is filled. */
        int endColumn() {
            return filled.length();
        }

        boolean hasUrls() {
            return hasUrls;
        }

        boolean hasWantedName() {
            return !named.isEmpty();
        }

        /** A name that links to its page stays a name, as long as some other column has the URLs. */
        boolean followsLinksIn(int column) {
            return showingUrls.isEmpty() || showingUrls.get(column) || named.get(column);
        }

        /** The greater cell is the likelier to be in the column of URLs. On a tie, that is the left one. */
        Comparator<SheetCell> byUrlColumn() {
            return Comparator.comparing((SheetCell cell) -> named.get(cell.column()))
                    .thenComparing(cell -> showingUrls.get(cell.column()))
                    .thenComparingInt(cell -> hiddenUrls.getOrDefault(cell.column(), 0))
                    .thenComparingInt(cell -> -cell.column());
        }
    }
}
