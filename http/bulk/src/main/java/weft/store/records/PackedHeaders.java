package weft.store.records;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.IOBiConsumer;

/** Headers that wait to be written. As a map, thousands of short ones would take twenty times their own size. */
public final class PackedHeaders {
    /** A usual head is kept as it is. */
    private static final int MOST_UNPACKED = 40;

    /** What the map and its strings take for each, beside the text. */
    private static final int BYTES_PER_UNPACKED = 200;

    private final Map<String, List<String>> few;
    /** Each name, and then its values. */
    private final String text;
    /** For each name: where it ends, how many values it has, and where each of those ends. */
    private final int[] marks;

    private final long weight;

    public PackedHeaders(Map<String, List<String>> headers) {
        int count = 0;
        int characters = 0;
        for (Map.Entry<String, List<String>> header : headers.entrySet()) {
            characters += header.getKey().length();
            for (String value : header.getValue()) {
                count++;
                characters += value.length();
            }
        }
        boolean packs = count > MOST_UNPACKED;
        few = packs ? Map.of() : headers;
        marks = new int[packs ? 2 * headers.size() + count : 0];
        text = packs ? pack(headers, marks) : "";
        weight = 2L * characters + (packs ? (long) Integer.BYTES * marks.length : (long) BYTES_PER_UNPACKED * count);
    }

    public void forEach(IOBiConsumer<String, List<String>> action) throws IOException {
        for (Map.Entry<String, List<String>> header : few.entrySet()) {
            action.accept(header.getKey(), header.getValue());
        }
        int start = 0;
        for (int next = 0; next < marks.length; ) {
            String name = text.substring(start, marks[next]);
            start = marks[next++];
            int count = marks[next++];
            List<String> values = new ArrayList<>(count);
            while (values.size() < count) {
                values.add(text.substring(start, marks[next]));
                start = marks[next++];
            }
            action.accept(name, values);
        }
    }

    public long weight() {
        return weight;
    }

    private static String pack(Map<String, List<String>> headers, int[] marks) {
        StringBuilder all = new StringBuilder();
        int next = 0;
        for (Map.Entry<String, List<String>> header : headers.entrySet()) {
            marks[next++] = all.append(header.getKey()).length();
            marks[next++] = header.getValue().size();
            for (String value : header.getValue()) {
                marks[next++] = all.append(value).length();
            }
        }
        return all.toString();
    }
}
