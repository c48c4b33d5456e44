package weft.store.records;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.IOBiConsumer;
import weft.http.Weighed;

/** Headers that wait to be written. As a map, thousands of short ones would take twenty times their own size. */
public final class PackedHeaders {
    /** Each name, and then its values. */
    private final String text;
    /** For each name: where it ends, how many values it has, and where each of those ends. */
    private final int[] marks;

    public PackedHeaders(Map<String, List<String>> headers) {
        int size = 0;
        for (List<String> values : headers.values()) {
            size += 2 + values.size();
        }
        marks = new int[size];
        StringBuilder all = new StringBuilder(256);
        int next = 0;
        for (Map.Entry<String, List<String>> header : headers.entrySet()) {
            marks[next++] = all.append(header.getKey()).length();
            marks[next++] = header.getValue().size();
            for (String value : header.getValue()) {
                marks[next++] = all.append(value).length();
            }
        }
        text = all.toString();
    }

    public void forEach(IOBiConsumer<String, List<String>> action) throws IOException {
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
        return Weighed.weigh(text) + (long) Integer.BYTES * marks.length;
    }
}
