package weft.http.call;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;

/** Headers, between the API's plain types and Jetty's. */
public final class Fields {

    private static final Pattern CONTROL = Pattern.compile("[\\p{Cntrl}&&[^\t]]");
    private static final Set<String> FRAMING = Set.of("content-length", "transfer-encoding");

    private Fields() {}

    public static boolean isToken(String text) {
        for (int i = 0; i < text.length(); i++) {
            char each = text.charAt(i);
            if (each >= 0x80 || (!Character.isLetterOrDigit(each) && "-_!#$%&'*+.^`|~".indexOf(each) < 0)) {
                return false;
            }
        }
        return !text.isEmpty();
    }

    public static String checkedMethod(String method) {
        if (!isToken(method) || method.equalsIgnoreCase("CONNECT")) {
            throw new IllegalArgumentException("A method must be one word, such as POST, and not CONNECT");
        }
        return method.toUpperCase(Locale.ROOT);
    }

    /** A request header that cannot break out of its line. No message repeats the text, which may be a secret. */
    public static HttpField checked(String name, String value) {
        if (!isToken(name)) {
            throw new IllegalArgumentException("A header's name must be one word, of letters, digits and dashes");
        }
        if (CONTROL.matcher(value).find()) {
            throw new IllegalArgumentException(
                    "The value of " + name + " has a line break or another control character");
        }
        if (FRAMING.contains(name.toLowerCase(Locale.ROOT))) {
            throw new IllegalArgumentException(name + " follows from the body, and cannot be set");
        }
        return new HttpField(name, new String(value.trim().getBytes(UTF_8), ISO_8859_1));
    }

    public static HttpFields keeping(HttpFields fields, Predicate<String> lowerCaseName) {
        return HttpFields.from(fields.stream()
                .filter(field -> lowerCaseName.test(field.getLowerCaseName()))
                .toArray(HttpField[]::new));
    }

    /** A view, with the names as they were written. */
    public static List<Map.Entry<String, String>> asEntries(HttpFields fields) {
        return new AbstractList<>() {
            @Override
            public Map.Entry<String, String> get(int index) {
                HttpField field = fields.getField(Objects.checkIndex(index, size()));
                return Map.entry(field.getName(), Objects.requireNonNullElse(field.getValue(), ""));
            }

            @Override
            public int size() {
                return fields.size();
            }
        };
    }

    public static Map<String, List<String>> toMap(HttpFields fields) {
        Map<String, List<String>> headers = new LinkedHashMap<>();
        for (HttpField field : fields) {
            headers.computeIfAbsent(field.getLowerCaseName(), _ -> new ArrayList<>(1))
                    .add(Objects.requireNonNullElse(field.getValue(), ""));
        }
        return headers;
    }
}
