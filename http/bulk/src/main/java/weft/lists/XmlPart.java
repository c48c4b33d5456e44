package weft.lists;

import java.io.IOException;
import java.io.InputStream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** A cursor over one XML file of a workbook. It ignores namespaces, since a Strict workbook has the same names in others. */
final class XmlPart implements AutoCloseable {
    private final InputStream bytes;
    private final XMLStreamReader xml;

    XmlPart(InputStream bytes) throws XMLStreamException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty("jdk.xml.maxGeneralEntitySizeLimit", 0); // It counts each &amp; of a long sheet.
        factory.setProperty("jdk.xml.totalEntitySizeLimit", 0);
        this.bytes = bytes;
        this.xml = factory.createXMLStreamReader(bytes);
    }

    /** Moves to the next element, at any depth. Returns false at the end of the file. */
    boolean next() throws XMLStreamException {
        return nextWithin("");
    }

    /** Like {@link #next}, but also stops at the end of an element of that name. */
    boolean nextWithin(String parent) throws XMLStreamException {
        while (xml.hasNext()) {
            xml.next();
            if (xml.isStartElement() || (xml.isEndElement() && is(parent))) {
                return xml.isStartElement();
            }
        }
        return false;
    }

    String name() {
        return xml.getLocalName();
    }

    boolean is(String name) {
        return name.equals(xml.getLocalName());
    }

    /** Empty if the element has none. */
    String attribute(String name) {
        for (int i = 0; i < xml.getAttributeCount(); i++) {
            if (xml.getAttributeLocalName(i).equals(name)) {
                return xml.getAttributeValue(i);
            }
        }
        return "";
    }

    String text() throws XMLStreamException {
        return xml.getElementText();
    }

    /** Joins the runs of a shared or an inline string, without the phonetic guide that Japanese text carries. */
    String richText() throws XMLStreamException {
        StringBuilder runs = new StringBuilder();
        for (String element = name(); nextWithin(element); ) {
            if (is("t")) {
                runs.append(text());
            } else if (is("rPh")) {
                var _ = richText();
            }
        }
        return runs.toString();
    }

    @Override
    public void close() throws IOException {
        bytes.close();
    }
}
