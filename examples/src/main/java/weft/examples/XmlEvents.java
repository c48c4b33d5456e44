package weft.examples;

import java.util.function.Consumer;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParser;
import javax.xml.parsers.SAXParserFactory;
import org.xml.sax.Attributes;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** A SAX handler that hands each callback on as a value. It knows nothing of Weft. */
public final class XmlEvents extends DefaultHandler {
    /** What the parser has found. */
    public sealed interface Event {}

    /** A start tag. */
    public record Start(String name) implements Event {}

    /** An attribute of the last start tag. */
    public record Attribute(String name, String value) implements Event {}

    /** A piece of text. As in SAX, one run of text may come in several. */
    public record Text(String text) implements Event {}

    /** An end tag. */
    public record End(String name) implements Event {}

    private final Consumer<Event> out;

    public XmlEvents(Consumer<Event> out) {
        this.out = out;
    }

    /** The JDK's parser, set never to fetch an external entity or DTD. */
    public static SAXParser parser() throws ParserConfigurationException, SAXException {
        SAXParserFactory factory = SAXParserFactory.newDefaultInstance();
        factory.setFeature("http://xml.org/sax/features/external-general-entities", false);
        factory.setFeature("http://xml.org/sax/features/external-parameter-entities", false);
        factory.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
        return factory.newSAXParser();
    }

    @Override
    public void startElement(String uri, String localName, String name, Attributes attributes) {
        out.accept(new Start(name));
        for (int i = 0; i < attributes.getLength(); i++) {
            out.accept(new Attribute(attributes.getQName(i), attributes.getValue(i)));
        }
    }

    @Override
    public void characters(char[] text, int start, int length) {
        out.accept(new Text(new String(text, start, length)));
    }

    @Override
    public void skippedEntity(String name) {
        out.accept(new Text("&" + name + ";"));
    }

    @Override
    public void endElement(String uri, String localName, String name) {
        out.accept(new End(name));
    }
}
