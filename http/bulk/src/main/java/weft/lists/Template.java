package weft.lists;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A text in which {@code {name}} stands for a row's cell in that column. {@code {{name}}} stands for itself in single braces,
 * and so do braces around anything that is no name, as in JSON.
 */
public final class Template {
    /** For a message about a column that is missing. */
    static final String ADVICE = "In a URL or a body, write {{name}} for braces that are no column";

    private static final String NAME = "[\\p{L}\\p{N}_][^{}\"':,\\r\\n]*+";
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\{" + NAME + "})}|\\{(" + NAME + ")}");

    private static final Pattern BRACED_NAME = Pattern.compile("\\{" + NAME + "}");

    /** Makes a cell fit for its place. */
    @FunctionalInterface
    public interface Escape {
        /** The text {@code before} the placeholder has been filled in already. */
        String apply(String cell, CharSequence before);
    }

    private final String text;

    public Template(String text) {
        this.text = Objects.requireNonNull(text);
    }

    /** The template that stands for just this text. */
    public static String quote(String literal) {
        return BRACED_NAME.matcher(literal).replaceAll("{$0}");
    }

    /** The columns that it uses. */
    public List<String> names() {
        return PLACEHOLDER
                .matcher(text)
                .results()
                .map(found -> found.group(2))
                .filter(Objects::nonNull)
                .map(String::strip)
                .distinct()
                .toList();
    }

    public String fill(UnaryOperator<String> cellByName, Escape escape) {
        StringBuilder filled = new StringBuilder();
        Matcher found = PLACEHOLDER.matcher(text);
        while (found.find()) {
            found.appendReplacement(filled, "");
            filled.append(
                    found.group(2) == null
                            ? found.group(1)
                            : escape.apply(cellByName.apply(found.group(2).strip()), filled));
        }
        return found.appendTail(filled).toString();
    }

    /** A cell at the very start is taken as it is, so that it can be a whole URL or its origin. */
    String fillUrl(UnaryOperator<String> cellByName) {
        return fill(
                cellByName,
                (cell, before) -> before.isEmpty()
                        ? cell.strip()
                        : URLEncoder.encode(cell, UTF_8).replace("+", "%20"));
    }

    /** No escape keeps such a cell from naming another resource, as {@code /users/} or {@code /users/..} would. */
    Optional<String> faultInPath(UnaryOperator<String> cellByName) {
        return new Template(text.split("\\?", 2)[0])
                .names().stream()
                        .filter(name -> cellByName.apply(name).matches("\\s*|\\.\\.?"))
                        .map(name -> "The cell '" + name
                                + "' is empty, or only dots, and so cannot be a part of the URL's path")
                        .findFirst();
    }
}
