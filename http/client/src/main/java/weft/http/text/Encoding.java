package weft.http.text;

import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.htmlunit.cyberneko.xerces.util.StandardEncodingTranslator;
import org.jspecify.annotations.Nullable;

/** A character encoding as browsers have it, which is often more than Java's charset of the same name. */
public final class Encoding {
    private static final Map<String, Encoding> BY_NAME = new ConcurrentHashMap<>();
    private static final Pattern NOT_ASCII = Pattern.compile("\\P{ASCII}++");
    private static final HexFormat ESCAPES = HexFormat.of().withPrefix("%").withUpperCase();

    public static final Encoding UTF_8 = named("utf-8");

    private final String name;
    private final Charset charset;

    /** Null where Java's own decoder serves. */
    private final @Nullable CodeTable table;

    private Encoding(String name, Charset charset, @Nullable CodeTable table) {
        this.name = name;
        this.charset = charset;
        this.table = table;
    }

    /** Empty unless it is one of the Encoding Standard's labels. */
    static Optional<Encoding> forLabel(String label) {
        String key = label.trim().toLowerCase(Locale.ROOT);
        String name = key.equals("koi8-ru") // The only one that the library lacks.
                ? "koi8-u"
                : StandardEncodingTranslator.ENCODING_FROM_LABEL.get(key);
        return Optional.ofNullable(name).map(Encoding::named);
    }

    /** The one that Content-Type names. Outside HTML that may also be one that only Java knows, such as cp850. */
    public static Optional<Encoding> declaredBy(MediaType type) {
        String label = type.charset();
        if (label == null) {
            return Optional.empty();
        }
        return type.isHtml() ? forLabel(label) : forLabel(label).or(() -> forJavaName(label));
    }

    private static Optional<Encoding> forJavaName(String name) {
        return Optional.ofNullable(Charset.forName(name.replace("'", ""), null))
                .map(charset -> new Encoding(charset.name(), charset, null));
    }

    /** @param name the standard's, in lower case */
    static Encoding named(String name) {
        return BY_NAME.computeIfAbsent(name, _ -> switch (name) {
            case "utf-8", "utf-16be", "utf-16le" -> new Encoding(name, Charset.forName(name), null);
            case "iso-2022-jp" -> new Encoding(name, Charset.forName("x-windows-iso2022jp"), null);
            case "replacement" -> new Encoding(name, StandardCharsets.UTF_8, null);
            default -> {
                CodeTable table = CodeTables.named(name);
                yield new Encoding(name, table.charset(), table);
            }
        });
    }

    /** The nearest of the JDK's charsets, so that its name can be stored and looked up anywhere. */
    public Charset charset() {
        return charset;
    }

    /** Escapes what is not ASCII in a URL's query, as a browser does for a link on a page in this encoding. */
    public String encodeQuery(String query) {
        return NOT_ASCII.matcher(query).replaceAll(run -> Matcher.quoteReplacement(escape(run.group())));
    }

    private String escape(String run) {
        if (table == null && !name.equals("iso-2022-jp")) {
            return ESCAPES.formatHex(run.getBytes(StandardCharsets.UTF_8));
        }
        StringBuilder escaped = new StringBuilder();
        if (table == null && charset.newEncoder().canEncode(run)) {
            append(run.getBytes(charset), escaped); // One shift sequence serves the whole run.
            return escaped.toString();
        }
        run.codePoints().forEach(letter -> {
            byte[] bytes = encode(Character.toString(letter));
            if (bytes.length == 0) {
                escaped.append("%26%23").append(letter).append("%3B");
            }
            append(bytes, escaped);
        });
        return escaped.toString();
    }

    /** Empty if the encoding lacks it. */
    private byte[] encode(String letter) {
        if (table != null && !name.equals("gb18030")) {
            return table.encode(letter);
        }
        return charset.newEncoder().canEncode(letter) ? letter.getBytes(charset) : new byte[0];
    }

    private static void append(byte[] bytes, StringBuilder query) {
        for (byte next : bytes) {
            if (next > ' ' && next != '#') {
                query.append((char) next);
            } else {
                query.append('%').append(ESCAPES.toHexDigits(next));
            }
        }
    }

    CharsetDecoder newDecoder() {
        return (table == null ? charset.newDecoder() : new TableDecoder(table))
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE);
    }

    boolean isUtf16() {
        return name.startsWith("utf-16");
    }

    /** It stands for the encodings that browsers refuse, since markup can hide in them. */
    boolean isReplacement() {
        return name.equals("replacement");
    }

    /** The standard's name, in lower case. */
    @Override
    public String toString() {
        return name;
    }
}
