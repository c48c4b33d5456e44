package weft.http.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a response says that its body is.
 *
 * @param essence such as {@code text/html}, in lower case; empty if the response names no valid type
 * @param charset the label as it was sent
 */
public record MediaType(String essence, @Nullable String charset) {
    private static final String TOKEN = "[\\w!#$%&'*+.^`|~-]++";
    private static final Pattern ESSENCE = Pattern.compile("\\s*+(" + TOKEN + "/" + TOKEN + ")\\s*+(?=;|$)");
    private static final Pattern PARAMETER =
            Pattern.compile("(?s);\\s*+([^;=]*+)(?:=(?:\"((?:[^\"\\\\]|\\\\.?)*+)[^;]*+|([^;]*+)))?");
    private static final Set<String> UNKNOWN = Set.of("", "unknown/unknown", "application/unknown");
    private static final Pattern HTML_START = Pattern.compile(
            "(?i)\\s*+<(!doctype html|html|head|script|iframe|h1|div|font|table|a|style|title|b|body|br|p|!--)[\\s>]");
    private static final Pattern XML_START = Pattern.compile("\\s*+<\\?xml");
    private static final Pattern NOSNIFF = Pattern.compile("(?i)\\s*+nosniff\\s*+(,|$)");
    private static final int SNIFFED_BYTES = 1445;

    /** The last valid Content-Type wins. It inherits the charset of an earlier one of the same type. */
    public static MediaType of(Map<String, List<String>> headers) {
        String essence = "";
        String inherited = null;
        String charset = null;
        for (String value : HeaderValues.split(String.join(",", headers.getOrDefault("content-type", List.of())))) {
            Matcher type = ESSENCE.matcher(value);
            if (type.lookingAt() && !type.group(1).equals("*/*")) {
                String own = charsetIn(value);
                if (!type.group(1).equalsIgnoreCase(essence)) {
                    essence = type.group(1).toLowerCase(Locale.ROOT);
                    inherited = own;
                }
                charset = own == null ? inherited : own;
            }
        }
        return new MediaType(essence, charset);
    }

    /** Like {@link #of(Map)}, but where the type is unknown, the start of the body can show HTML or XML. */
    public static MediaType of(Map<String, List<String>> headers, byte[] body) {
        MediaType declared = of(headers);
        if (!declared.isUnknown()) {
            return declared;
        }
        String options = String.join(",", headers.getOrDefault("x-content-type-options", List.of()));
        if (NOSNIFF.matcher(options).lookingAt()) {
            return declared;
        }
        String start = new String(body, 0, Math.min(body.length, SNIFFED_BYTES), ISO_8859_1);
        if (HTML_START.matcher(start).lookingAt()) {
            return new MediaType("text/html", declared.charset);
        }
        return XML_START.matcher(start).lookingAt() ? new MediaType("text/xml", declared.charset) : declared;
    }

    public boolean isUnknown() {
        return UNKNOWN.contains(essence);
    }

    public boolean isHtml() {
        return essence.equals("text/html");
    }

    public boolean isXml() {
        return essence.endsWith("+xml") || essence.equals("text/xml") || essence.equals("application/xml");
    }

    boolean isJson() {
        return essence.endsWith("+json") || essence.equals("text/json") || essence.equals("application/json");
    }

    private static @Nullable String charsetIn(String value) {
        for (Matcher parameter = PARAMETER.matcher(value); parameter.find(); ) {
            if (parameter.group(1).equalsIgnoreCase("charset")) {
                String quoted = parameter.group(2);
                String bare = parameter.group(3);
                if (quoted != null) {
                    return quoted.replaceAll("\\\\(.)", "$1");
                }
                if (bare != null && !bare.isBlank()) {
                    return bare.stripTrailing();
                }
            }
        }
        return null;
    }
}
