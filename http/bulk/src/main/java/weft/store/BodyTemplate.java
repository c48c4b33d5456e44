package weft.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import weft.http.Body;
import weft.lists.Row;
import weft.lists.Rows;
import weft.lists.Template;
import weft.store.io.Digests;

/** A request's body, in which each {@code {column}} is filled in from the row, and escaped as the body's type demands. */
public final class BodyTemplate {
    private static final Pattern JSON_LITERAL =
            Pattern.compile("true|false|null|-?(0|[1-9]\\d*+)(\\.\\d++)?([eE][-+]?\\d++)?");

    private final String contentType;
    private final Template template;
    private final String fingerprint;
    private final Template.Escape escape;

    private BodyTemplate(String contentType, String text, Template.Escape escape) {
        this.contentType = contentType;
        this.template = new Template(text);
        this.fingerprint = HexFormat.of().toHexDigits((int) Digests.key(text));
        this.escape = escape;
    }

    /**
     * In a form, a cell is percent-encoded, and in XML its markup is escaped. In JSON, a cell between quotes is escaped; any
     * other becomes a string, unless it is a number, true, false or null, and an empty one becomes null. In a body of any other
     * type, it stays as it is.
     *
     * @throws IllegalArgumentException if JSON with placeholders is malformed
     */
    public static BodyTemplate of(String contentType, String text) {
        String type = essenceOf(contentType);
        if (isJson(type)) {
            return new BodyTemplate(contentType, text, BodyTemplate::inJson).checkedAsJson();
        }
        if (type.equals("application/x-www-form-urlencoded")) {
            return new BodyTemplate(contentType, text, (cell, _) -> URLEncoder.encode(cell, UTF_8));
        }
        return new BodyTemplate(contentType, text, (cell, _) -> type.endsWith("xml") ? inXml(cell) : cell);
    }

    /** A body that is the same for every row, braces and all. */
    public static BodyTemplate literal(String contentType, String text) {
        return new BodyTemplate(contentType, Template.quote(text), (cell, _) -> cell);
    }

    /** The columns that it uses. */
    public List<String> columns() {
        return template.names();
    }

    /** 32 bits of a hash of its text, by which a later run can tell that it has another. */
    public String fingerprint() {
        return fingerprint;
    }

    /** A cell of JSON Lines keeps its type, wherever a whole JSON value is wanted. */
    public Body fill(Rows list, Row row) {
        return Body.of(contentType, textFor(list, row));
    }

    String textFor(Rows list, Row row) {
        boolean typed = !row.json().isEmpty() && isJson(contentType);
        return template.fill(
                column -> column,
                (column, before) -> list.json(row, column)
                        .filter(_ -> typed && !isInString(before))
                        .orElseGet(() -> escape.apply(list.cell(row, column), before)));
    }

    private static boolean isJson(String contentType) {
        return essenceOf(contentType).endsWith("json");
    }

    private static String essenceOf(String contentType) {
        return contentType.split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
    }

    /** In a broken template, there is no telling what is between quotes. */
    private BodyTemplate checkedAsJson() {
        try (JsonParser json =
                JsonLines.FACTORY.createParser(columns().isEmpty() ? "" : template.fill(_ -> "x", escape))) {
            while (json.nextToken() != null) {
                json.skipChildren();
            }
            return this;
        } catch (IOException e) {
            throw new IllegalArgumentException("The body is not JSON, even with its cells filled in", e);
        }
    }

    private static String inJson(String cell, CharSequence before) {
        String escaped = new String(JsonStringEncoder.getInstance().quoteAsString(cell));
        if (isInString(before)) {
            return escaped;
        }
        if (cell.isEmpty()) {
            return "null";
        }
        return JSON_LITERAL.matcher(cell).matches() ? cell : '"' + escaped + '"';
    }

    private static boolean isInString(CharSequence json) {
        boolean inside = false;
        for (int i = 0; i < json.length(); i += json.charAt(i) == '\\' ? 2 : 1) {
            inside ^= json.charAt(i) == '"';
        }
        return inside;
    }

    private static String inXml(String cell) {
        return cell.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;")
                .replace("'", "&apos;");
    }
}
