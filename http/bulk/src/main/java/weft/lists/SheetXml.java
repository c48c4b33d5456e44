package weft.lists;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * What the workbook's reader passes over in a sheet. Both maps are by the cell's address.
 *
 * @param links the web links that were inserted
 * @param lastRowsOfMerged for each cell that is merged with those below it
 */
record SheetXml(Map<String, String> links, Map<String, Integer> lastRowsOfMerged) {
    private static final String RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    private static final Pattern RANGE = Pattern.compile("([A-Z]++\\d++):[A-Z]++(\\d{1,7})");

    static SheetXml of(ZipFile zip, String sheetId) throws IOException, XMLStreamException {
        String target = relationshipsIn(zip, "xl/_rels/workbook.xml.rels").getOrDefault(sheetId, "");
        String sheet = target.startsWith("/") ? target.substring(1) : "xl/" + target;
        Map<String, String> targets = relationshipsIn(zip, sheet.replaceFirst("[^/]*$", "_rels/$0.rels"));
        targets.values().removeIf(url -> Layout.urlScore(url) < 3);
        SheetXml found = new SheetXml(new HashMap<>(), new HashMap<>());
        forEach(zip, sheet, element -> found.add(element, targets));
        return found;
    }

    private void add(XMLStreamReader element, Map<String, String> targets) {
        if (element.getLocalName().equals("hyperlink")) {
            Optional.ofNullable(targets.get(element.getAttributeValue(RELATIONSHIPS, "id")))
                    .ifPresent(url ->
                            links.put(element.getAttributeValue(null, "ref").split(":", 2)[0], url));
        } else if (element.getLocalName().equals("mergeCell")) {
            RANGE.matcher(element.getAttributeValue(null, "ref"))
                    .results()
                    .forEach(range -> lastRowsOfMerged.put(range.group(1), Integer.valueOf(range.group(2))));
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

    private static void forEach(ZipFile zip, String part, Consumer<XMLStreamReader> action)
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
                if (xml.next() == XMLStreamConstants.START_ELEMENT) {
                    action.accept(xml);
                }
            }
        }
    }
}
