package weft.lists;

import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import javax.xml.stream.XMLStreamException;

/** The files in a workbook's ZIP archive, and how they refer to each other. A part's name starts with a slash. */
final class WorkbookParts {
    private static final long MOST_HELD_BYTES = Runtime.getRuntime().maxMemory() / 4;

    private static final Map<String, String> OTHER_FORMATS = Map.of(
            "/xl/workbook.bin", "a binary Excel workbook (.xlsb)",
            "/content.xml", "an OpenDocument file, such as .ods",
            "/word/document.xml", "a Word document",
            "/Index/Document.iwa", "a Numbers or Pages file");

    record Relationship(String id, String type, String target) {}

    private final ZipFile zip;
    private final String listName;
    private final Map<String, ZipEntry> entries = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    WorkbookParts(ZipFile zip, String listName) {
        this.zip = zip;
        this.listName = listName;
        zip.stream().forEach(entry -> entries.put("/" + entry.getName().replace('\\', '/'), entry));
    }

    /** The part that lists the sheets. Throws a {@link ListException} if the archive is no workbook. */
    String main() throws IOException, XMLStreamException {
        String main = related("/", "officeDocument", "xl/workbook.xml");
        if (!has(main) || !main.matches("(?i)/xl/.*\\.xml")) {
            throw FileKind.unread(
                    listName,
                    OTHER_FORMATS.keySet().stream()
                            .filter(this::has)
                            .map(OTHER_FORMATS::get)
                            .findFirst()
                            .orElse("a ZIP archive"));
        }
        return main;
    }

    boolean has(String part) {
        return entries.containsKey(part);
    }

    XmlPart open(String part) throws IOException, XMLStreamException {
        ZipEntry entry = entries.get(part);
        if (entry == null) {
            throw new ZipException(part + " is missing");
        }
        return new XmlPart(zip.getInputStream(entry));
    }

    /** For a part whose content is all held in memory. */
    XmlPart openToHold(String part) throws IOException, XMLStreamException {
        ZipEntry entry = entries.get(part);
        if (entry != null && entry.getSize() > MOST_HELD_BYTES) {
            throw new ListException(listName + " has over " + (MOST_HELD_BYTES >> 20)
                    + " MiB of text, which does not fit in the heap. Save it as CSV");
        }
        return open(part);
    }

    List<Relationship> relationshipsOf(String part) throws IOException, XMLStreamException {
        String listing = part.replaceFirst("[^/]*$", "_rels/$0.rels");
        List<Relationship> found = new ArrayList<>();
        if (has(listing)) {
            try (XmlPart xml = openToHold(listing)) {
                while (xml.next()) {
                    String type = xml.attribute("Type");
                    found.add(new Relationship(
                            xml.attribute("Id"), type.substring(type.lastIndexOf('/') + 1), xml.attribute("Target")));
                }
            }
        }
        return found;
    }

    /** The part of that type which {@code from} refers to, or else the usual one. It may not exist. */
    String related(String from, String type, String usualTarget) throws IOException, XMLStreamException {
        return resolve(
                from,
                relationshipsOf(from).stream()
                        .filter(each -> each.type.equals(type))
                        .map(Relationship::target)
                        .findFirst()
                        .orElse(usualTarget));
    }

    static String resolve(String from, String target) {
        return URI.create(from.replace(" ", "%20"))
                .resolve(target.replace('\\', '/').replace(" ", "%20"))
                .getPath();
    }
}
