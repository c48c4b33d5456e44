package weft.crawl.markup;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Entities;
import weft.http.FetchException;

/** Expands references to characters, to a document's own entities, and to HTML's. Any other ampersand stays. */
final class XmlEntities {
    private static final Pattern REFERENCE =
            Pattern.compile("&(?:#0*(\\d{1,7})|#x0*(\\p{XDigit}{1,6})|([\\p{L}_][\\p{L}\\d_.:-]{0,63}+));");
    private static final int MOST_DECLARED = 1000;
    private static final int LONGEST_VALUE = 2048;
    private static final int DEEPEST = 16;
    private static final int MOST_EXPANDED = 5_000_000;

    private final Map<String, String> declared = new HashMap<>();
    private int expanded;

    /** Reads the name and the value of an ENTITY declaration. External and parameter entities are passed over. */
    void declare(Input input) throws IOException {
        input.skipSpace();
        String name = input.takeUntil(Scanner.AFTER_WORD, 0, Scanner.LONGEST_NAME);
        input.skipSpace();
        int quote = input.peek();
        if (quote == '"' || quote == '\'') {
            input.next();
            String value =
                    input.takeUntil(quote == '"' ? Scanner.DOUBLE_QUOTE : Scanner.SINGLE_QUOTE, 0, LONGEST_VALUE);
            input.next();
            if (declared.size() < MOST_DECLARED) {
                declared.putIfAbsent(name, value);
            }
        }
    }

    String expand(String text) throws FetchException {
        StringBuilder plain = new StringBuilder(text.length());
        expand(text, plain, 0);
        return plain.toString();
    }

    private void expand(String text, StringBuilder plain, int depth) throws FetchException {
        int copied = 0;
        for (Matcher reference = REFERENCE.matcher(text); reference.find(); copied = reference.end()) {
            plain.append(text, copied, reference.start());
            String value = declared.get(reference.group(3));
            if (value == null) {
                plain.append(builtIn(reference));
                continue;
            }
            expanded += value.length();
            if (expanded > MOST_EXPANDED || depth == DEEPEST) {
                throw new FetchException(
                        FetchException.Code.TOO_LARGE, "The XML's entities expand to over 5 million characters");
            }
            expand(value, plain, depth + 1);
        }
        plain.append(text, copied, text.length());
    }

    private static String builtIn(Matcher reference) {
        if (reference.group(3) != null) {
            String text = Entities.getByName(reference.group(3));
            return text.isEmpty() ? reference.group() : text;
        }
        return reference.group(1) != null
                ? HtmlEntities.character(reference.group(1), 10)
                : HtmlEntities.character(reference.group(2), 16);
    }
}
