package weft.http.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Searches bytes that are not yet decoded for the meta element or the XML declaration that names their encoding. */
final class Declarations {
    private static final int PRESCANNED = 1024;
    private static final Set<String> RAW_TEXT =
            Set.of("script", "style", "title", "textarea", "xmp", "iframe", "noembed", "noframes", "plaintext");
    private static final Set<String> META_ATTRIBUTES = Set.of("charset", "content", "http-equiv");
    private static final Pattern IN_CONTENT =
            Pattern.compile("charset\\s*+=\\s*+(?:\"([^\"]*+)\"|'([^']*+)'|([^\\s;]*+))");
    private static final Pattern IN_XML =
            Pattern.compile("\\s*+<\\?xml[^>]*?encoding\\s*+=\\s*+([\"'])([^\\s\"'>]*+)\\1");

    private final byte[] bytes;
    private final int end;
    private int position;

    private Declarations(byte[] bytes, int end) {
        this.bytes = bytes;
        this.end = Math.min(end, bytes.length);
    }

    /**
     * A browser guesses from what looks like a meta in the first 1,024 bytes, even in a script. It starts again if its
     * parser then meets a real one, however late.
     */
    static Optional<Encoding> inHtml(byte[] bytes) {
        return utf16Xml(bytes)
                .or(() -> new Declarations(bytes, bytes.length).firstMeta(RAW_TEXT))
                .or(() -> new Declarations(bytes, PRESCANNED).firstMeta(Set.of()))
                .or(() -> inXml(bytes));
    }

    static Optional<Encoding> inXml(byte[] bytes) {
        Matcher declaration = IN_XML.matcher(new String(bytes, 0, Math.min(bytes.length, PRESCANNED), ISO_8859_1));
        return declaration.lookingAt()
                ? Encoding.forLabel(declaration.group(2)).map(Declarations::notUtf16)
                : utf16Xml(bytes);
    }

    private static Optional<Encoding> utf16Xml(byte[] bytes) {
        Declarations start = new Declarations(bytes, PRESCANNED);
        if (start.isAt("<\0?\0x\0")) {
            return Encoding.forLabel("utf-16le");
        }
        return start.isAt("\0<\0?\0x") ? Encoding.forLabel("utf-16be") : Optional.empty();
    }

    /** A declaration that could be read as ASCII is not in UTF-16, whatever it says. */
    private static Encoding notUtf16(Encoding declared) {
        return declared.isUtf16() ? Encoding.UTF_8 : declared;
    }

    /** @param opaque the elements whose content is not searched */
    private Optional<Encoding> firstMeta(Set<String> opaque) {
        while (skipTo("<")) {
            if (isAt("<!--")) {
                position += "<!".length();
                skipTo("-->");
            } else if (isLetter(position + 1) || (isAt("</") && isLetter(position + 2))) {
                position += 2;
                String name = lowerCase(position - 1, skipUntil(next -> isSpace(next) || next == '/' || next == '>'));
                Map<String, String> attributes = attributes(name.equals("meta") ? META_ATTRIBUTES : Set.of());
                Optional<Encoding> named = position < end ? namedBy(attributes) : Optional.empty();
                if (named.isPresent()) {
                    return named;
                }
                if (opaque.contains(name)) {
                    skipTo("</" + name);
                }
            } else if (isAt("<!") || isAt("</") || isAt("<?")) {
                skipTo(">");
            } else {
                position++;
            }
        }
        return Optional.empty();
    }

    private static Optional<Encoding> namedBy(Map<String, String> meta) {
        return Optional.ofNullable(meta.get("charset"))
                .flatMap(Encoding::forLabel)
                .or(() -> "content-type".equals(meta.get("http-equiv"))
                        ? inContent(meta.getOrDefault("content", ""))
                        : Optional.empty())
                .map(Declarations::notUtf16)
                .map(named -> named.toString().equals("x-user-defined") ? Encoding.named("windows-1252") : named);
    }

    private static Optional<Encoding> inContent(String content) {
        Matcher charset = IN_CONTENT.matcher(content);
        if (charset.find()) {
            for (int group = 1; group <= charset.groupCount(); group++) {
                if (charset.group(group) != null) {
                    return Encoding.forLabel(charset.group(group));
                }
            }
        }
        return Optional.empty();
    }

    /** Reads to the end of the tag. */
    private Map<String, String> attributes(Set<String> wanted) {
        Map<String, String> attributes = new HashMap<>();
        while (skipUntil(next -> !isSpace(next) && next != '/') < end && !isAt(">")) {
            int nameStart = position++;
            int nameEnd = skipUntil(next -> isSpace(next) || next == '/' || next == '>' || next == '=');
            int valueStart = skipUntil(next -> !isSpace(next));
            int valueEnd = valueStart;
            if (isAt("=")) {
                position++;
                valueStart = skipUntil(next -> !isSpace(next));
                if (isAt("\"") || isAt("'")) {
                    byte quote = bytes[position++];
                    valueStart = position;
                    valueEnd = skipUntil(next -> next == quote);
                    position++;
                } else {
                    valueEnd = skipUntil(next -> isSpace(next) || next == '>');
                }
            }
            if (!wanted.isEmpty() && wanted.contains(lowerCase(nameStart, nameEnd))) {
                attributes.putIfAbsent(lowerCase(nameStart, nameEnd), lowerCase(valueStart, valueEnd));
            }
        }
        return attributes;
    }

    private String lowerCase(int from, int to) {
        return new String(bytes, from, Math.min(to - from, PRESCANNED), ISO_8859_1).toLowerCase(Locale.ROOT);
    }

    private int skipUntil(IntPredicate stop) {
        while (position < end && !stop.test(bytes[position])) {
            position++;
        }
        return position;
    }

    /** The text begins with a sign, which has no other case. */
    private boolean skipTo(String lowerCase) {
        byte first = (byte) lowerCase.charAt(0);
        while (position < end && (bytes[position] != first || !isAt(lowerCase))) {
            position++;
        }
        return position < end;
    }

    private boolean isAt(String lowerCase) {
        for (int i = 0; i < lowerCase.length(); i++) {
            if (position + i >= end || Character.toLowerCase(bytes[position + i] & 0xFF) != lowerCase.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private boolean isLetter(int index) {
        return index < end && bytes[index] > 0 && Character.isLetter(bytes[index]);
    }

    private static boolean isSpace(int next) {
        return next == ' ' || next == '\t' || next == '\n' || next == '\f' || next == '\r';
    }
}
