package weft.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.ResponseHead;
import weft.http.Trail;

/** Writes results as JSON Lines. docs/fetch.md describes the fields. */
final class RecordWriter implements AutoCloseable {
    private static final JsonFactory JSON = new JsonFactoryBuilder()
            .rootValueSeparator("")
            .characterEscapes(new EscapeControls())
            .build();

    private final OutputStream out;
    private final String name;

    RecordWriter(OutputStream out, String name) {
        this.out = out;
        this.name = name;
    }

    /** Makes one write of whole lines, so that an interrupted run leaves no torn record. */
    void write(List<Result> results) throws Failure {
        try {
            ByteArrayOutputStream lines = new ByteArrayOutputStream();
            try (JsonGenerator json = JSON.createGenerator(lines)) {
                for (Result result : results) {
                    write(result, json);
                }
            }
            lines.writeTo(out);
        } catch (IOException e) {
            throw Failure.cannotWrite(name, e);
        }
    }

    @Override
    public void close() throws Failure {
        try {
            out.close();
        } catch (IOException e) {
            throw Failure.cannotWrite(name, e);
        }
    }

    private static void write(Result result, JsonGenerator json) throws IOException {
        Trail trail = result.trail();
        String input = result.row().input();
        json.writeStartObject();
        json.writeNumberField("row", result.row().number());
        json.writeStringField(
                "input", trail.url() == null ? Secrets.hideInBrokenUrl(input) : Secrets.hideInUrls(input));
        json.writeStringField("url", trail.url());
        switch (result) {
            case Result.Answered answered -> writeResponse(answered, json);
            case Result.Failed failed -> writeError(failed.error(), json);
        }
        writeStrings("redirects", trail.redirects(), json);
        json.writeNumberField("attempts", trail.attempts());
        json.writeStringField(
                "fetched_at", trail.started().truncatedTo(ChronoUnit.SECONDS).toString());
        json.writeNumberField("elapsed_ms", trail.elapsed().toMillis());
        json.writeNullField("file");
        json.writeObjectFieldStart("columns");
        json.writeEndObject();
        json.writeEndObject();
        json.writeRaw('\n');
    }

    private static void writeResponse(Result.Answered answered, JsonGenerator json) throws IOException {
        ResponseHead head = answered.head();
        json.writeNumberField("status", head.status());
        json.writeNullField("error");
        json.writeNumberField("bytes", answered.bytes());
        json.writeStringField("sha256", answered.sha256());
        json.writeStringField("content_type", head.header("Content-Type").orElse(null));
        json.writeObjectFieldStart("headers");
        for (Map.Entry<String, List<String>> header : head.headers().entrySet()) {
            String name = header.getKey();
            writeStrings(
                    name,
                    header.getValue().stream()
                            .map(value -> Secrets.hideInHeader(name, value))
                            .toList(),
                    json);
        }
        json.writeEndObject();
    }

    private static void writeError(FetchException error, JsonGenerator json) throws IOException {
        json.writeNullField("status");
        json.writeObjectFieldStart("error");
        json.writeStringField("code", error.code().toString());
        json.writeStringField("message", error.getMessage());
        json.writeEndObject();
        json.writeNullField("bytes");
        json.writeNullField("sha256");
        json.writeNullField("content_type");
        json.writeObjectFieldStart("headers");
        json.writeEndObject();
    }

    private static void writeStrings(String field, List<String> values, JsonGenerator json) throws IOException {
        json.writeArrayFieldStart(field);
        for (String value : values) {
            json.writeString(value);
        }
        json.writeEndArray();
    }

    /** JSON escapes only the C0 controls. A terminal obeys the others too, and some readers break lines at them. */
    private static final class EscapeControls extends CharacterEscapes {
        private static final long serialVersionUID = 1;

        @Override
        public int[] getEscapeCodesForAscii() {
            int[] codes = standardAsciiEscapesForJSON();
            codes[0x7F] = ESCAPE_STANDARD;
            return codes;
        }

        @Override
        public @Nullable SerializableString getEscapeSequence(int c) {
            boolean unsafe = Character.isISOControl(c) || c == 0x2028 || c == 0x2029;
            return unsafe ? new SerializedString("\\u%04X".formatted(c)) : null;
        }
    }
}
