package weft.lists;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.http.advice.Explanation;
import weft.http.advice.Setting;
import weft.lists.Lines.Line;

/** Makes rows of JSON Lines. A record of our own stands for the row that it was made from. */
record JsonRows(String listName, @Nullable String urlField, boolean ofRecords, List<String> columnNames)
        implements RowSyntax {
    /** A record's line holds a row, headers and perhaps a body. */
    static final int LONGEST_LINE = 32 << 20;

    private static final JsonFactory JSON = new JsonFactoryBuilder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    /** What Python writes for a number that is missing or infinite, as the parser's message quotes it. */
    private static final Pattern NO_NUMBER = Pattern.compile("token '([-+]?(?:NaN|Infinity|INF))'");

    /** The URL's field is the one that is named, or else "url", or else the only one with a URL in the first line. */
    static JsonRows of(Lines lines, @Nullable String wanted, boolean hasUrls) {
        String listName = lines.name();
        Line first = peekFilled(lines);
        Map<String, String> fields = fieldsIn(first.text(), first, listName);
        if (wanted == null && isRecord(fields)) {
            return new JsonRows(
                    listName,
                    null,
                    true,
                    List.copyOf(columnsOf(fields, first, listName).keySet()));
        }
        if (!hasUrls) {
            return new JsonRows(listName, null, false, List.copyOf(fields.keySet()));
        }
        List<String> named = fields.keySet().stream()
                .filter(Objects.requireNonNullElse(wanted, "url")::equalsIgnoreCase)
                .toList();
        List<String> found = !named.isEmpty() || wanted != null
                ? named
                : fields.entrySet().stream()
                        .filter(field -> Layout.urlScore(field.getValue()) == 3)
                        .map(Map.Entry::getKey)
                        .toList();
        if (found.size() != 1) {
            throw new ListException(Explanation.of(
                    "name the field of " + listName + " that has the URLs with ",
                    Setting.of("urlColumn"),
                    ". Its first line has " + String.join(", ", fields.keySet())));
        }
        return new JsonRows(listName, found.getFirst(), false, List.copyOf(fields.keySet()));
    }

    @Override
    public @Nullable Entry read(Line line, Lines lines) {
        if (!isFilled(line)) {
            return null;
        }
        Map<String, String> fields = fieldsIn(line.text(), line, listName);
        if (ofRecords && fields.containsKey("input_check")) {
            throw new ListException("line " + line.number() + " of " + listName
                    + " is the record of a URL whose password or key is hidden. Use the list that it was made from");
        }
        String input = Objects.requireNonNullElse(fields.remove(ofRecords ? "input" : urlField), "");
        List<String> cells = new ArrayList<>();
        (ofRecords ? columnsOf(fields, line, listName) : fields)
                .forEach((name, cell) -> Collections.addAll(cells, name, cell));
        return new Entry(input, cells, ofRecords ? Map.of() : fieldsIn(line.text(), line, listName, true));
    }

    @Override
    public Optional<String> urlColumnName() {
        return Optional.ofNullable(urlField);
    }

    private static Line peekFilled(Lines lines) {
        for (Line line = lines.next(); line != null; line = lines.next()) {
            if (isFilled(line)) {
                lines.putBack(line);
                return line;
            }
        }
        throw new ListException(lines.name() + " has no JSON object");
    }

    private static boolean isFilled(Line line) {
        return !line.text().isBlank();
    }

    private static Map<String, String> columnsOf(Map<String, String> record, Line line, String listName) {
        return fieldsIn(record.getOrDefault("columns", "{}"), line, listName);
    }

    /** An array or an object within stays JSON, and null is empty. */
    private static Map<String, String> fieldsIn(String text, Line line, String listName) {
        return fieldsIn(text, line, listName, false);
    }

    private static Map<String, String> fieldsIn(String text, Line line, String listName, boolean allAsJson) {
        Map<String, String> fields = new LinkedHashMap<>();
        String problem = "is not one whole JSON object, as JSON Lines has on each line";
        try (JsonParser json = JSON.createParser(text)) {
            boolean isObject = json.nextToken() == JsonToken.START_OBJECT;
            while (isObject && json.nextToken() == JsonToken.FIELD_NAME) {
                fields.put(json.currentName(), nextValue(json, allAsJson));
            }
            if (isObject && json.nextToken() == null) {
                return fields;
            }
        } catch (StreamConstraintsException _) {
            problem = "has a number of over 1,000 digits, or values nested over 1,000 deep";
        } catch (IOException e) { // Its message is not passed on, since it may quote a secret.
            Matcher noNumber = NO_NUMBER.matcher(String.valueOf(e.getMessage()));
            if (noNumber.find()) {
                problem = "has " + noNumber.group(1) + ", which JSON does not allow. Write null, or put it in quotes";
            } else if (e instanceof JsonParseException malformed && malformed.getLocation() != null) {
                problem += ". The fault is near character "
                        + malformed.getLocation().getColumnNr();
            }
        }
        throw new ListException("line " + line.number() + " of " + listName + " " + problem);
    }

    private static String nextValue(JsonParser json, boolean asJson) throws IOException {
        JsonToken token = json.nextToken();
        if (!asJson && !token.isStructStart()) {
            return token == JsonToken.VALUE_NULL ? "" : json.getText();
        }
        StringWriter text = new StringWriter();
        try (JsonGenerator copy = JSON.createGenerator(text)) {
            copy.copyCurrentStructureExact(json);
        }
        return text.toString();
    }

    private static boolean isRecord(Map<String, String> fields) {
        return fields.keySet().containsAll(List.of("row", "input", "attempts", "columns"));
    }
}
