package weft.store.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weft.store.JsonLines;

/** A record as a whole, with each object as a map, each array as a list, and each scalar but null as its text. */
public record JsonTree(Map<String, Object> fields) {
    static JsonTree parse(String line) throws IOException {
        try (JsonParser json = JsonLines.FACTORY.createParser(line)) {
            json.nextToken();
            return readObject(json);
        }
    }

    static JsonTree parse(byte[] line) throws IOException {
        return parse(new String(line, UTF_8));
    }

    @Nullable
    public String text(String name) {
        return fields.get(name) instanceof String text ? text : null;
    }

    JsonTree object(String name) {
        return fields.get(name) instanceof JsonTree tree ? tree : new JsonTree(Map.of());
    }

    List<String> texts(String name) {
        return fields.get(name) instanceof List<?> list
                ? list.stream().map(String::valueOf).toList()
                : List.of();
    }

    private static JsonTree readObject(JsonParser json) throws IOException {
        Map<String, Object> fields = new LinkedHashMap<>();
        while (json.nextToken() == JsonToken.FIELD_NAME) {
            String name = json.currentName();
            if (json.nextToken() != JsonToken.VALUE_NULL) {
                fields.put(name, readValue(json));
            }
        }
        return new JsonTree(fields);
    }

    private static Object readValue(JsonParser json) throws IOException {
        if (json.currentToken() != JsonToken.START_ARRAY) {
            return json.currentToken() == JsonToken.START_OBJECT ? readObject(json) : json.getText();
        }
        List<Object> items = new ArrayList<>();
        while (json.nextToken() != JsonToken.END_ARRAY) {
            items.add(readValue(json));
        }
        return items;
    }
}
