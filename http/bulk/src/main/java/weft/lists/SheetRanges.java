package weft.lists;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.xml.stream.XMLStreamException;

/**
 * What a sheet lists after its rows, and so takes a pass of its own. Each list is in the order of the top rows.
 *
 * @param links the web links that were inserted
 * @param merged the cells that are merged downwards
 */
record SheetRanges(List<Link> links, List<CellRange> merged) {
    record Link(CellRange range, String url) {}

    static SheetRanges read(WorkbookParts parts, String sheet) throws IOException, XMLStreamException {
        Map<String, String> urls = new HashMap<>();
        parts.relationshipsOf(sheet).stream()
                .filter(each -> Layout.urlScore(each.target()) == 3)
                .forEach(each -> urls.put(each.id(), each.target()));

        List<Link> links = new ArrayList<>();
        List<CellRange> merged = new ArrayList<>();
        try (XmlPart xml = parts.open(sheet)) {
            while (xml.next()) {
                String url = xml.is("hyperlink") ? urls.get(xml.attribute("id")) : null;
                if (url != null) {
                    CellRange.parse(xml.attribute("ref")).ifPresent(range -> links.add(new Link(range, url)));
                } else if (xml.is("mergeCell")) {
                    CellRange.parse(xml.attribute("ref"))
                            .filter(range -> range.bottom() > range.top())
                            .ifPresent(merged::add);
                }
            }
        }
        // Where links overlap, the last one counts, so a cell's own comes after that of a range around it.
        links.sort(Comparator.comparingInt((Link link) -> link.range.top())
                .thenComparingInt(link -> -link.range.bottom()));
        merged.sort(Comparator.comparingInt(CellRange::top));
        return new SheetRanges(links, merged);
    }
}
