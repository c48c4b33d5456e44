package weft.store.records;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weft.http.Request;
import weft.store.Secrets;

/** A row's last 2xx response, as its record has it. A record of a later failure carries it on, in {@code last_good}. */
public record KeptCopy(
        String url,
        int status,
        long bytes,
        String sha256,
        Map<String, List<String>> headers,
        @Nullable String file,
        @Nullable BodyExcerpt text) {
    private static final List<String> CARRIED_HEADERS = List.of("content-type", "date", "etag", "last-modified");

    public static @Nullable KeptCopy in(JsonTree record) {
        JsonTree good = Objects.requireNonNullElse(record.text("status"), "").startsWith("2")
                ? record
                : record.object("last_good");
        String sha256 = good.text("sha256");
        if (sha256 == null) {
            return null;
        }
        Map<String, List<String>> headers = new LinkedHashMap<>();
        good.object("headers")
                .fields()
                .keySet()
                .forEach(name -> headers.put(name, good.object("headers").texts(name)));
        String body = good.text("body");
        return new KeptCopy(
                String.valueOf(good.text("url")),
                Integer.parseInt(good.text("status")),
                Long.parseLong(good.text("bytes")),
                sha256,
                headers,
                good.text("file"),
                body == null ? null : new BodyExcerpt(body, good.text("body_truncated") != null));
    }

    public Optional<String> header(String name) {
        return headers.getOrDefault(name, List.of()).stream().findFirst();
    }

    /** Asks for a body only if it is another. A date in the second of its response could hide a change within that second. */
    public Request conditional(Request request) {
        Optional<String> tag = sendable("etag");
        Optional<String> date =
                sendable("last-modified").filter(modified -> !header("date").equals(Optional.of(modified)));
        Request tagged =
                tag.map(value -> request.header("If-None-Match", value)).orElse(request);
        return date.map(value -> tagged.header("If-Modified-Since", value)).orElse(tagged);
    }

    void writeTo(JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeStringField("url", url);
        json.writeNumberField("status", status);
        json.writeNumberField("bytes", bytes);
        json.writeStringField("sha256", sha256);
        json.writeStringField("file", file);
        json.writeObjectFieldStart("headers");
        for (String name : CARRIED_HEADERS) {
            if (headers.containsKey(name)) {
                json.writeFieldName(name);
                json.writeArray(header(name).stream().toArray(String[]::new), 0, 1);
            }
        }
        json.writeEndObject();
        json.writeEndObject();
    }

    private Optional<String> sendable(String name) {
        return header(name).filter(value -> value.matches("[ -~]{1,1000}") && !value.contains(Secrets.HIDDEN));
    }
}
