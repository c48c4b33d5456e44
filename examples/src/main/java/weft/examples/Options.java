package weft.examples;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** An example's {@code --name value} pairs, and the words that are left. */
final class Options {
    private final Map<String, String> values = new HashMap<>();
    private final List<String> words = new ArrayList<>();

    Options(String[] args, String... names) throws UsageException {
        for (Iterator<String> rest = List.of(args).iterator(); rest.hasNext(); ) {
            String[] parts = rest.next().split("=", 2);
            if (!parts[0].startsWith("-")) {
                words.add(String.join("=", parts));
            } else if (!List.of(names).contains(parts[0])) {
                throw new UsageException("there is no option " + Printable.of(parts[0]));
            } else if (parts.length == 2 || rest.hasNext()) {
                values.put(parts[0], parts.length == 2 ? parts[1] : rest.next());
            } else {
                throw new UsageException(parts[0] + " needs a value");
            }
        }
    }

    List<String> words() {
        return words;
    }

    Options withoutWords() throws UsageException {
        if (!words.isEmpty()) {
            throw new UsageException("'" + Printable.of(words.getFirst()) + "' is not an option");
        }
        return this;
    }

    String text(String name, String otherwise) {
        return values.getOrDefault(name, otherwise);
    }

    int number(String name, int otherwise, int least, int most) throws UsageException {
        String text = text(name, String.valueOf(otherwise));
        if (!text.matches("\\d{1,10}") || Long.parseLong(text) < least || Long.parseLong(text) > most) {
            throw new UsageException(name + " takes a number from " + least + " to " + most);
        }
        return Integer.parseInt(text);
    }
}
