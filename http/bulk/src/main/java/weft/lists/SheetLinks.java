package weft.lists;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.dhatim.fastexcel.reader.Cell;

/** The web links behind a sheet's cells, which the workbook's reader passes over: those that were inserted, and HYPERLINK's. */
record SheetLinks(Map<String, String> byCell) {
    private static final Pattern FORMULA =
            Pattern.compile("(?is)\\s*+HYPERLINK\\(\\s*+(?:\"((?:[^\"]|\"\")*+)\"\\s*+[,)])?.*");
    private static final String RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

    static SheetLinks of(ZipFile zip, String sheetId) throws IOException, XMLStreamException {
        String target = relationshipsIn(zip, "xl/_rels/workbook.xml.rels").getOrDefault(sheetId, "");
        String sheet = target.startsWith("/") ? target.substring(1) : "xl/" + target;
        Map<String, String> targets = relationshipsIn(zip, sheet.replaceFirst("[^/]*$", "_rels/$0.rels"));
        targets.values().removeIf(url -> Layout.urlScore(url) < 3);
        Map<String, String> byCell = new HashMap<>();
        if (!targets.isEmpty()) {
            forEach(zip, sheet, "hyperlink", link -> {
                String url = targets.get(link.getAttributeValue(RELATIONSHIPS, "id"));
                if (url != null) {
                    byCell.put(link.getAttributeValue(null, "ref").split(":", 2)[0], url);
                }
            });
        }
        return new SheetLinks(byCell);
    }

    boolean hasLink(Cell cell) {
        return byCell.containsKey(cell.getAddress().toString())
                || formulaIn(cell).matches();
    }

    /** Empty if a formula works it out. */
    Optional<String> targetOf(Cell cell) {
        Matcher formula = formulaIn(cell);
        return formula.matches()
                ? Optional.ofNullable(formula.group(1)).map(url -> url.replace("\"\"", "\""))
                : Optional.ofNullable(byCell.get(cell.getAddress().toString()));
    }

    private static Matcher formulaIn(Cell cell) {
        return FORMULA.matcher(Objects.requireNonNullElse(cell.getFormula(), ""));
    }

    private static Map<String, String> relationshipsIn(ZipFile zip, String part)
            throws IOException, XMLStreamException {
        Map<String, String> targets = new HashMap<>();
        forEach(
                zip,
                part,
                "Relationship",
                each -> targets.put(each.getAttributeValue(null, "Id"), each.getAttributeValue(null, "Target")));
        return targets;
    }

    private static void forEach(ZipFile zip, String part, String element, Consumer<XMLStreamReader> action)
            throws IOException, XMLStreamException {
        ZipEntry entry = zip.getEntry(part);
        if (entry == null) {
            return;
        }
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty("jdk.xml.maxGeneralEntitySizeLimit", 0); // It counts each &amp; of a long sheet.
        factory.setProperty("jdk.xml.totalEntitySizeLimit", 0);
        try (InputStream bytes = zip.getInputStream(entry)) {
            for (XMLStreamReader xml = factory.createXMLStreamReader(bytes); xml.hasNext(); ) {
                if (xml.next() == XMLStreamConstants.START_ELEMENT
                        && xml.getLocalName().equals(element)) {
                    action.accept(xml);
                }
            }
        }
    }
}
