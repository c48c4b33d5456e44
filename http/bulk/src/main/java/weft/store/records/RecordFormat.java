package weft.store.records;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import weft.http.Trail;
import weft.lists.Row;
import weft.store.Change;
import weft.store.JsonLines;
import weft.store.RowStatus;
import weft.store.Secrets;
import weft.store.secrets.HiddenValues;
import weft.store.secrets.ShownRows;

/** Records as JSON Lines. docs/fetch.md describes the fields. Not thread-safe. */
public final class RecordFormat {
    /**
     * A record as it is read back.
     *
     * @param inputCheck see {@link HiddenValues}. It is 0 in the oldest records, which show the keys themselves
     */
    public record Stored(
            Row row,
            RowStatus rowStatus,
            @Nullable String file,
            long inputCheck,
            String method,
            String bodyCheck,
            boolean verified,
            boolean hasText) {}

    /** What a record is written from. */
    public record Finished(Result result, RowStatus rowStatus) {}

    private final Secrets secrets;

    private final RecordedRequest request;
    private long lastSecond = Long.MIN_VALUE;
    private String lastSecondText = "";

    public RecordFormat(Secrets secrets, RecordedRequest request) {
        this.request = request;

        this.secrets = secrets;
    }

    public byte[] lines(List<Finished> results) {
        return JsonLines.of(results, this::write);
    }

    /** Returns null if the line is no record. */
    static @Nullable Stored parse(String line) {
        Map<String, String> fields = new HashMap<>();
        List<String> columns = new ArrayList<>();
        try (JsonParser json = JsonLines.FACTORY.createParser(line)) {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                String within = enclosingField(json);
                if (token.isStructStart() && ("headers".equals(within) || "last_good".equals(within))) {
                    json.skipChildren();
                } else if (token.isScalarValue() && "columns".equals(within)) {
                    Collections.addAll(columns, json.currentName(), json.getText());
                } else if (token.isScalarValue() && token != JsonToken.VALUE_NULL) {
                    fields.putIfAbsent(
                            within + "/" + Objects.requireNonNullElse(json.currentName(), "first"), json.getText());
                }
            }
            String input = fields.getOrDefault("/input", "");

            return new Stored(
                    new Row(Long.parseLong(fields.getOrDefault("/row", "")), input, columns),
                    new RowStatus(
                            Integer.parseInt(fields.getOrDefault("/status", "0")),
                            fields.get("error/code"),
                            fields.get("error/message"),
                            fields.get("/url"),
                            fields.get("redirects/first"),
                            fields.get("secrets_withheld/origin"),
                            changeIn(fields)),
                    fields.get("/file"),
                    Long.parseLong(fields.getOrDefault("/input_check", "0"), 16),
                    fields.getOrDefault("/method", ""),
                    fields.getOrDefault("/body_check", ""),
                    fields.containsKey("/verified"),
                    fields.containsKey("/body"));
        } catch (IOException | IllegalArgumentException _) {
            return null;
        }
    }

    private static @Nullable Change changeIn(Map<String, String> fields) {
        String word = fields.get("/change");
        return word == null ? null : Change.valueOf(word.toUpperCase(Locale.ROOT));
    }

    private static String enclosingField(JsonParser json) {
        JsonStreamContext parent = json.getParsingContext().getParent();
        return parent == null ? "" : Objects.requireNonNullElse(parent.getCurrentName(), "");
    }

    private void write(Finished finished, JsonGenerator json) throws IOException {
        Result result = finished.result();
        RowStatus rowStatus = finished.rowStatus();
        Trail trail = result.trail();
        Row row = request.shown().of(result.row());
        json.writeStartObject();
        json.writeNumberField("row", result.row().number());
        json.writeStringField("input", row.input());
        long check = request.shown().digestsOf(result.row());
        if (check != 0) {
            json.writeStringField("input_check", Long.toHexString(check));
        }
        if (!request.recordedMethod().isEmpty()) {
            json.writeStringField("method", request.recordedMethod());
        }
        if (!request.bodyCheck().isEmpty()) {
            json.writeStringField("body_check", request.bodyCheck());
        }
        json.writeStringField("url", rowStatus.url());
        switch (result) {
            case Result.Answered answered -> writeResponse(answered, json);
            case Result.Failed _ -> writeError(rowStatus, json);
        }
        writeStrings("redirects", trail.redirects(), secrets::hideInUrl, json);
        if (rowStatus.withheldFrom() != null) {
            writeWithheld(rowStatus, json);
        }
        json.writeNumberField("attempts", trail.attempts());
        json.writeStringField("fetched_at", toTheSecond(trail.started()));
        json.writeNumberField("elapsed_ms", trail.elapsed().toMillis());
        json.writeStringField(
                "file",
                result instanceof Result.Answered answered ? answered.content().file() : null);
        writeComparison(finished, json);
        json.writeObjectFieldStart("columns");
        for (int i = 0; i < row.namesAndCells().size(); i += 2) {
            json.writeStringField(
                    row.namesAndCells().get(i), row.namesAndCells().get(i + 1));
        }
        json.writeEndObject();
        json.writeEndObject();
    }

    /** Thousands of records share a second, and to format one is slow. */
    private String toTheSecond(Instant time) {
        if (time.getEpochSecond() != lastSecond) {
            lastSecond = time.getEpochSecond();
            lastSecondText = Instant.ofEpochSecond(lastSecond).toString();
        }
        return lastSecondText;
    }

    private void writeResponse(Result.Answered answered, JsonGenerator json) throws IOException {
        json.writeNumberField("status", answered.status());
        json.writeNullField("error");
        json.writeNumberField("bytes", answered.content().bytes());
        json.writeStringField("sha256", answered.content().sha256());
        if (answered.content().verified()) {
            json.writeBooleanField("verified", true);
        }
        String type = answered.contentType();
        json.writeStringField("content_type", type == null ? null : secrets.hideInHeader("content-type", type));
        json.writeObjectFieldStart("headers");
        answered.headers()
                .forEach(
                        (name, values) -> writeStrings(name, values, value -> secrets.hideInHeader(name, value), json));
        json.writeEndObject();
        BodyExcerpt excerpt = answered.content().excerpt();
        if (excerpt != null) {
            json.writeStringField(
                    "body", ShownRows.hideSecretCells(answered.row(), secrets.hideValues(excerpt.text())));
            if (excerpt.truncated()) {
                json.writeBooleanField("body_truncated", true);
            }
        }
    }

    private static void writeComparison(Finished finished, JsonGenerator json) throws IOException {
        Change change = finished.rowStatus().change();
        KeptCopy lastGood = finished.result().lastGood();
        if (change != null) {
            json.writeStringField("change", change.toString());
        }
        if (lastGood != null) {
            json.writeFieldName("last_good");
            lastGood.writeTo(json);
        }
    }

    private void writeWithheld(RowStatus rowStatus, JsonGenerator json) throws IOException {
        json.writeObjectFieldStart("secrets_withheld");
        json.writeStringField("origin", rowStatus.withheldFrom());
        json.writeStringField(
                "message",
                "The secrets were withheld at a redirect. To send secret headers there, name these as header hosts: "
                        + String.join(", ", rowStatus.headerHostAdvice().arguments()));
        json.writeEndObject();
    }

    private void writeError(RowStatus rowStatus, JsonGenerator json) throws IOException {
        json.writeNullField("status");
        json.writeObjectFieldStart("error");
        json.writeStringField("code", rowStatus.error());
        json.writeStringField("message", rowStatus.message());
        json.writeEndObject();
        json.writeNullField("bytes");
        json.writeNullField("sha256");
        json.writeNullField("content_type");
        json.writeObjectFieldStart("headers");
        json.writeEndObject();
    }

    private static void writeStrings(String field, List<String> values, UnaryOperator<String> hide, JsonGenerator json)
            throws IOException {
        json.writeArrayFieldStart(field);
        for (String value : values) {
            json.writeString(hide.apply(value));
        }
        json.writeEndArray();
    }
}
