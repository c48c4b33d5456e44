package weft.lists;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;
import weft.http.advice.Explanation;
import weft.http.advice.Setting;

/** Picks the right sheet of an .xlsx workbook. */
final class Workbook {
    /** @param hasUrls false if they come from a template, which uses those {@code columns} */
    record Wanted(@Nullable String sheet, @Nullable String urlColumn, List<String> columns, boolean hasUrls) {
        boolean isNamedBy(String cell) {
            return (urlColumn == null ? columns : List.of(urlColumn)).stream().anyMatch(cell.strip()::equalsIgnoreCase);
        }
    }

    private record Sheet(String name, String part, boolean visible) {}

    private record Candidate(Sheet sheet, SheetRanges ranges, SheetSurvey survey) {}

    private final WorkbookParts parts;
    private final String name;
    private final Wanted wanted;
    private final List<Sheet> sheets = new ArrayList<>();
    private final CellText texts;

    private Workbook(WorkbookParts parts, String name, Wanted wanted) throws IOException, XMLStreamException {
        this.parts = parts;
        this.name = name;
        this.wanted = wanted;

        String main = parts.main();
        Map<String, String> targets = new HashMap<>();
        parts.relationshipsOf(main).forEach(each -> targets.put(each.id(), each.target()));
        boolean countsFrom1904 = false;
        try (XmlPart xml = parts.open(main)) {
            while (xml.next()) {
                if (xml.is("workbookPr")) {
                    countsFrom1904 |= xml.attribute("date1904").matches("(?i)1|true");
                } else if (xml.is("sheet")) {
                    sheets.add(new Sheet(
                            xml.attribute("name"),
                            WorkbookParts.resolve(main, targets.getOrDefault(xml.attribute("id"), "")),
                            !xml.attribute("state").matches("hidden|veryHidden")));
                }
            }
        }
        this.texts = new CellText(parts, main, countsFrom1904);
    }

    static SheetTable toTable(InputStream bytes, String name, Wanted wanted) throws IOException {
        Path copy = Files.createTempFile("weft-list", ".xlsx");
        try {
            Files.copy(bytes, copy, StandardCopyOption.REPLACE_EXISTING);
            try (ZipFile zip = new ZipFile(copy.toFile())) {
                return new Workbook(new WorkbookParts(zip, name), name, wanted).convert();
            }
        } catch (ListException e) {
            throw e;
        } catch (ZipException | XMLStreamException | RuntimeException e) {
            throw new ListException(name + " is a damaged workbook or archive: "
                    + String.valueOf(e.getMessage()).replace('\n', ' '));
        } finally {
            Files.delete(copy);
        }
    }

    private SheetTable convert() throws IOException, XMLStreamException {
        List<Candidate> candidates = new ArrayList<>();
        for (Sheet sheet : sheets) {
            if (wanted.sheet == null ? sheet.visible : sheet.name.strip().equalsIgnoreCase(wanted.sheet.strip())) {
                SheetRanges ranges = SheetRanges.read(parts, sheet.part);
                try (SheetRows rows = new SheetRows(parts.open(sheet.part), texts, ranges)) {
                    candidates.add(new Candidate(sheet, ranges, new SheetSurvey(rows, wanted)));
                }
            }
        }
        Candidate chosen = choose(candidates);
        try (SheetRows rows = new SheetRows(parts.open(chosen.sheet.part), texts, chosen.ranges)) {
            return SheetTable.write(rows, chosen.survey, name, wanted);
        }
    }

    private Candidate choose(List<Candidate> candidates) {
        if (candidates.isEmpty()) {
            throw new ListException(name + " has no such sheet. Its sheets are " + namesOf(sheets.stream()));
        }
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
        return sheets.map(sheet -> "'" + sheet.name + "'").collect(Collectors.joining(" and "));
    }
}
