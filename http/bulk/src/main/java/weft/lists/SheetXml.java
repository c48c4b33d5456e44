package weft.lists;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** What the workbook's reader passes over in a sheet. A cell is known by its address. */
final class SheetXml {
    private static final String RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    private static final Pattern RANGE = Pattern.compile("([A-Z]++\\d++):[A-Z]++(\\d{1,7})");

    private interface Visitor {
        void visit(XMLStreamReader element) throws XMLStreamException;
    }

    /** The web links that were inserted. */
    final Map<String, String> links = new HashMap<>();

    /** For each cell that is merged with those below it. */
    final Map<String, Integer> lastRowsOfMerged = new HashMap<>();

    /** The cells whose saved value is an empty text. To the reader, they look like formulas that have no saved value. */
    final Set<String> emptyTexts = new HashSet<>();

    private final Map<String, String> linkTargets;
    private @Nullable String textCell;

    SheetXml(ZipFile zip, String sheetId) throws IOException, XMLStreamException {
        String target = relationshipsIn(zip, "xl/_rels/workbook.xml.rels").getOrDefault(sheetId, "");
        String sheet = target.startsWith("/") ? target.substring(1) : "xl/" + target;
        linkTargets = relationshipsIn(zip, sheet.replaceFirst("[^/]*$", "_rels/$0.rels"));
        linkTargets.values().removeIf(url -> Layout.urlScore(url) < 3);
        forEach(zip, sheet, this::visit);
    }

    private void visit(XMLStreamReader element) throws XMLStreamException {
        switch (element.getLocalName()) {
            case "c" ->
                textCell = "str".equals(element.getAttributeValue(null, "t"))
                        ? element.getAttributeValue(null, "r")
                        : null;
            case "v" -> {
                if (textCell != null && element.getElementText().isEmpty()) {
                    emptyTexts.add(textCell);
                }
            }
            case "hyperlink" ->
                Optional.ofNullable(linkTargets.get(element.getAttributeValue(RELATIONSHIPS, "id")))
                        .ifPresent(url ->
                                links.put(element.getAttributeValue(null, "ref").split(":", 2)[0], url));
            case "mergeCell" ->
                RANGE.matcher(element.getAttributeValue(null, "ref"))
                        .results()
                        .forEach(range -> lastRowsOfMerged.put(range.group(1), Integer.valueOf(range.group(2))));
            default -> {}
        }
    }

    private static Map<String, String> relationshipsIn(ZipFile zip, String part)
            throws IOException, XMLStreamException {
        Map<String, String> targets = new HashMap<>();
        forEach(
                zip,
                part,
                each -> targets.put(each.getAttributeValue(null, "Id"), each.getAttributeValue(null, "Target")));
        targets.values().removeIf(Objects::isNull);
        return targets;
    }

    private static void forEach(ZipFile zip, String part, Visitor visitor) throws IOException, XMLStreamException {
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
                if (xml.next() == XMLStreamConstants.START_ELEMENT) {
                    visitor.visit(xml);
                }
            }
        }
    }
}
