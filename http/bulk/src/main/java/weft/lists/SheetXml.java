package weft.lists;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellAddress;
import org.dhatim.fastexcel.reader.CellRangeAddress;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.jspecify.annotations.Nullable;

/** Adds to fastexcel's rows what it passes over in a sheet's XML: links, merged cells and the exact text of inline strings. */
final class SheetXml {
    private static final Pattern HYPERLINK =
            Pattern.compile("(?is)[\\s=]*+HYPERLINK\\(\\s*+(?:\"((?:[^\"]|\"\")*+)\"\\s*+[,)])?.*");
    private static final Pattern ADDRESS = Pattern.compile("(?i)\\$?[A-Z]{1,3}\\$?\\d{1,7}");
    private static final Pattern RANGE = Pattern.compile(ADDRESS + "(:" + ADDRESS + ")?");

    /** @param url empty if a formula works it out */
    record Link(CellRangeAddress range, String url) {}

    /**
     * @param number as it is written, if the cell holds one
     * @param lacksValue true for a formula that was saved without its result
     * @param lastRow counts from 0, and is below the cell if that is merged
     */
    record SheetCell(
            CellAddress address,
            String text,
            @Nullable String number,
            @Nullable Link link,
            boolean lacksValue,
            int lastRow) {
        int column() {
            return address.getColumn();
        }
    }

    interface RowVisitor {
        /** Rows count from 0. A sheet leaves out its empty ones. */
        void visit(int row, List<SheetCell> cells) throws IOException;
    }

    interface ElementVisitor {
        void visit(XMLStreamReader element) throws XMLStreamException;
    }

    private final ZipFile zip;
    private final Sheet sheet;
    private final String part;
    private final String listName;
    private final int sharedStrings;
    private final CellText cellText;
    private final List<Link> links = new ArrayList<>();
    private final Map<CellAddress, Integer> lastRowsOfMerged = new HashMap<>();

    /** Links and merged cells are listed after the rows, so they take a pass of their own. */
    SheetXml(ZipFile zip, Sheet sheet, String listName, int sharedStrings, CellText cellText)
            throws IOException, XMLStreamException {
        this.zip = zip;
        this.sheet = sheet;
        this.listName = listName;
        this.sharedStrings = sharedStrings;
        this.cellText = cellText;
        String target = pairsIn(zip, Workbook.RELATIONSHIPS, "Id", "Target").getOrDefault(sheet.getId(), "");
        this.part = target.startsWith("/") ? target : "/xl/" + target;

        Map<String, String> urls = pairsIn(zip, part.replaceFirst("[^/]*$", "_rels/$0.rels"), "Id", "Target");
        urls.values().removeIf(url -> Layout.urlScore(url) < 3);
        forEach(zip, part, xml -> {
            String url = xml.getLocalName().equals("hyperlink") ? urls.get(attribute(xml, "id")) : null;
            if ((url != null || xml.getLocalName().equals("mergeCell"))
                    && RANGE.matcher(attribute(xml, "ref")).matches()) {
                CellRangeAddress range = CellRangeAddress.valueOf(attribute(xml, "ref"));
                if (url != null) {
                    links.add(new Link(range, url));
                } else if (range.getLastRow() > range.getFirstRow()) {
                    lastRowsOfMerged.put(startOf(range), range.getLastRow());
                }
            }
        });
        // Where links overlap, the last one counts, so a cell's own comes after that of a range around it.
        links.sort(Comparator.comparingInt((Link link) -> link.range.getFirstRow())
                .thenComparingInt(link -> -link.range.getLastRow()));
    }

    /** Reads the XML in step with fastexcel, so that only one row is in memory. */
    void forEachRow(int limit, RowVisitor visitor) throws IOException, XMLStreamException {
        Deque<Link> linksBelow = new ArrayDeque<>(links);
        List<Link> linksOfRow = new ArrayList<>();
        try (Stream<Row> stream = sheet.openStream();
                InputStream bytes = open(zip, part)) {
            Iterator<Row> rows = stream.iterator();
            XMLStreamReader xml = parse(bytes);
            for (int count = 0, next = 0; count < limit && goTo(xml, "row", "sheetData"); count++) {
                // fastexcel's own number is one too low for a row that gives none.
                String number = attribute(xml, "r");
                int row = number.isEmpty() ? next : addressOf("A" + number).getRow();
                next = row + 1;
                while (!linksBelow.isEmpty() && linksBelow.getFirst().range.getFirstRow() <= row) {
                    linksOfRow.add(linksBelow.removeFirst());
                }
                linksOfRow.removeIf(link -> link.range.getLastRow() < row);

                Map<Integer, String> texts = textsOfRow(xml, row);
                visitor.visit(
                        row,
                        nextOf(rows, row).stream()
                                .filter(Objects::nonNull)
                                .map(cell -> complete(cell, row, texts.get(cell.getColumnIndex()), linksOfRow))
                                .toList());
            }
        }
    }

    /** fastexcel shifts the addresses in a formula that was filled down, and takes a name such as DAYS360 for one. */
    private Row nextOf(Iterator<Row> rows, int row) {
        try {
            return rows.next();
        } catch (ArrayIndexOutOfBoundsException _) {
            throw new ListException(listName + " has a copied formula in row " + (row + 1)
                    + " that Weft cannot read. Paste its values in its place, or save the sheet as CSV");
        }
    }

    /**
     * The texts that stand in the row itself, by column. fastexcel mixes indentation and phonetic guides into them, and cannot
     * tell a formula's empty text from a missing result.
     */
    private Map<Integer, String> textsOfRow(XMLStreamReader xml, int row) throws XMLStreamException {
        Map<Integer, String> texts = new HashMap<>();
        for (int column = 0; goTo(xml, "c", "row"); column++) {
            String address = attribute(xml, "r");
            column = address.isEmpty() ? column : addressOf(address).getColumn();
            String type = attribute(xml, "t");
            boolean isText = type.equals("str") || type.equals("inlineStr");
            if (type.equals("d")) {
                throw Workbook.unreadable(listName, "has a date in ISO form in cell " + new CellAddress(row, column));
            }
            while (goTo(xml, null, "c")) {
                String element = xml.getLocalName();
                if (element.equals("rPh")) {
                    var _ = goTo(xml, "", "rPh");
                } else if (element.equals("t") || (element.equals("v") && isText)) {
                    texts.merge(column, xml.getElementText(), String::concat);
                } else if (element.equals("v") && (type.equals("s") || type.equals("b"))) {
                    checkCode(type, xml.getElementText(), new CellAddress(row, column));
                }
            }
        }
        return texts;
    }

    /** fastexcel takes a missing shared string for an empty one, and cannot parse an index or a truth value among spaces. */
    private void checkCode(String type, String code, CellAddress cell) throws XMLStreamException {
        if (!code.equals(code.strip())) {
            throw Workbook.unreadable(listName, "has spaces around the value of cell " + cell);
        }
        if (type.equals("s") && !code.isEmpty() && Integer.parseInt(code) >= sharedStrings) {
            throw new XMLStreamException("the text of cell " + cell + " is missing from the shared strings");
        }
    }

    private SheetCell complete(Cell cell, int row, @Nullable String ownText, List<Link> linksOfRow) {
        CellAddress address = new CellAddress(row, cell.getColumnIndex());
        String text = ownText == null ? cellText.of(cell) : CellText.unescaped(ownText);
        return new SheetCell(
                address,
                text,
                CellText.numberIn(cell),
                linkAt(address, cell.getFormula(), text, linksOfRow),
                cell.getFormula() != null && ownText == null && text.isEmpty(),
                lastRowsOfMerged.getOrDefault(address, row));
    }

    /** The link of a merged cell also covers the empty cells under it, which must not repeat it. */
    private static @Nullable Link linkAt(
            CellAddress cell, @Nullable String formula, String text, List<Link> linksOfRow) {
        Matcher call = formula == null ? null : HYPERLINK.matcher(formula);
        if (call != null && call.matches()) {
            String url = call.group(1) == null ? "" : call.group(1).replace("\"\"", "\"");
            return new Link(CellRangeAddress.valueOf(cell.toString()), url);
        }
        for (Link link : linksOfRow.reversed()) {
            if (text.isBlank() ? startOf(link.range).equals(cell) : link.range.isInRange(cell)) {
                return link;
            }
        }
        return null;
    }

    private static CellAddress startOf(CellRangeAddress range) {
        return new CellAddress(range.getFirstRow(), range.getFirstColumn());
    }

    /** A row or a column far beyond a sheet's would fill the disk or the heap with empty cells. */
    private static CellAddress addressOf(String address) throws XMLStreamException {
        if (!ADDRESS.matcher(address).matches()) {
            throw new XMLStreamException("a cell has no valid address");
        }
        return new CellAddress(address);
    }

    /** Maps one attribute to another, for the first element that has both. */
    static Map<String, String> pairsIn(ZipFile zip, String part, String key, String value)
            throws IOException, XMLStreamException {
        Map<String, String> pairs = new HashMap<>();
        forEach(zip, part, xml -> pairs.putIfAbsent(attribute(xml, key), xml.getAttributeValue(null, value)));
        pairs.values().removeIf(Objects::isNull);
        return pairs;
    }

    /** Does nothing if the part is missing. */
    static void forEach(ZipFile zip, String part, ElementVisitor visitor) throws IOException, XMLStreamException {
        if (entryOf(zip, part) != null) {
            try (InputStream bytes = open(zip, part)) {
                for (XMLStreamReader xml = parse(bytes); goTo(xml, null, ""); ) {
                    visitor.visit(xml);
                }
            }
        }
    }

    /** A part's name starts with a slash, and its case does not count. */
    static @Nullable ZipEntry entryOf(ZipFile zip, String part) {
        return zip.stream()
                .filter(entry -> part.equalsIgnoreCase("/" + entry.getName()))
                .findFirst()
                .orElse(null);
    }

    private static InputStream open(ZipFile zip, String part) throws IOException {
        ZipEntry entry = entryOf(zip, part);
        if (entry == null) {
            throw new ZipException(part + " is missing");
        }
        return zip.getInputStream(entry);
    }

    private static XMLStreamReader parse(InputStream bytes) throws XMLStreamException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty("jdk.xml.maxGeneralEntitySizeLimit", 0); // It counts each &amp; of a long sheet.
        factory.setProperty("jdk.xml.totalEntitySizeLimit", 0);
        return factory.createXMLStreamReader(bytes);
    }

    /** Moves to the next element of that name, or of any for null. Returns false at the end of {@code parent}. */
    private static boolean goTo(XMLStreamReader xml, @Nullable String name, String parent) throws XMLStreamException {
        while (xml.hasNext()) {
            xml.next();
            if (xml.isStartElement() && (name == null || name.equals(xml.getLocalName()))) {
                return true;
            }
            if (xml.isEndElement() && parent.equals(xml.getLocalName())) {
                break;
            }
        }
        return false;
    }

    private static String attribute(XMLStreamReader xml, String name) {
        return Objects.requireNonNullElse(xml.getAttributeValue(null, name), "");
    }
}
