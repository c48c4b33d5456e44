package weft.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UnsupportedEncodingException;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import weft.Generator;
import weft.Weft;
import weft.examples.XmlEvents.Attribute;
import weft.examples.XmlEvents.End;
import weft.examples.XmlEvents.Event;
import weft.examples.XmlEvents.Start;
import weft.examples.XmlEvents.Text;

/** SAX calls back, and a generator turns that into a loop, in which local variables can keep the state. */
public final class PullXml {
    private static final String SAMPLE = "<menu><dish price='3'>Spam &amp; egg</dish><dish>Beans</dish></menu>";
    private static final int BUFFER = 256;

    private PullXml() {}

    /** The parser runs as a tasklet, a little ahead of the loop. What it throws comes out of the loop. */
    public static Generator<Event> events(InputStream xml) throws Exception {
        return Generator.of(BUFFER, out -> XmlEvents.parser().parse(xml, new XmlEvents(out)));
    }

    static void main(String[] args) throws Exception {
        if (args.length > 1) {
            throw new UsageException("one file at most");
        }
        try (InputStream xml =
                args.length == 0 ? new ByteArrayInputStream(SAMPLE.getBytes(UTF_8)) : OffloadedFile.open(args[0])) {
            Weft.run(() -> print(xml));
        } catch (SAXParseException e) {
            throw new BadInputException("line " + e.getLineNumber() + ": " + e.getMessage());
        } catch (UnsupportedEncodingException e) {
            throw new BadInputException("unknown encoding " + e.getMessage());
        } catch (IOException | SAXException e) {
            throw new BadInputException("cannot read " + e.getMessage());
        }
    }

    private static void print(InputStream xml) throws Exception {
        StringBuilder text = new StringBuilder();
        try (Generator<Event> events = events(xml)) {
            for (Event event : events) {
                switch (event) {
                    case Text(String piece) -> text.append(piece);
                    case Start(String name) -> printAfter(text, "start " + name);
                    case Attribute(String name, String value) -> printAfter(text, "attribute " + name + "=" + value);
                    case End(String name) -> printAfter(text, "end " + name);
                }
                if (System.out.checkError()) {
                    return; // The reader has gone. To close the generator stops the parser.
                }
            }
        }
    }

    private static void printAfter(StringBuilder text, String line) {
        if (!text.toString().isBlank()) {
            IO.println("text " + Printable.of(text.toString().strip().replaceAll("\\s+", " ")));
        }
        text.setLength(0);
        IO.println(Printable.of(line));
    }
}
