package weft.store;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One JSON object to a line, in UTF-8, and safe for a terminal. */
public final class JsonLines {
    public static final JsonFactory FACTORY = new JsonFactoryBuilder()
            .rootValueSeparator("")
            // Cells, and the names of columns and headers, are data: of any length, and not worth keeping.
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .characterEscapes(new EscapeControls())
            .build();

    /** Writes one whole object. */
    public interface Format<T> {
        void write(T item, JsonGenerator json) throws IOException;
    }

    private JsonLines() {}

    public static <T> byte[] of(List<T> items, Format<T> format) {
        ByteArrayOutputStream lines = new ByteArrayOutputStream(512 * items.size());
        try (JsonGenerator json = FACTORY.createGenerator(lines)) {
            for (T item : items) {
                format.write(item, json);
                json.writeRaw('\n');
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return lines.toByteArray();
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
