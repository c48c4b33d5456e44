package weft.crawl.markup;

import java.io.IOException;
import java.io.Reader;
import java.util.function.IntPredicate;

/** Characters with a little lookahead. What is taken from them has a stated length at most. */
final class Input {
    static final int END = -1;

    private final Reader reader;
    private final char[] buffer = new char[2048];
    private int position;
    private int limit;
    private boolean drained;

    Input(Reader reader) {
        this.reader = reader;
    }

    static boolean isSpace(int next) {
        return next == ' ' || next == '\n' || next == '\t' || next == '\r' || next == '\f';
    }

    int peek() throws IOException {
        return peek(0);
    }

    int peek(int ahead) throws IOException {
        while (position + ahead >= limit) {
            if (drained) {
                return END;
            }
            System.arraycopy(buffer, position, buffer, 0, limit - position);
            limit -= position;
            position = 0;
            int count = reader.read(buffer, limit, buffer.length - limit);
            drained = count < 0;
            limit += Math.max(count, 0);
        }
        return buffer[position + ahead];
    }

    int next() throws IOException {
        int next = peek();
        position += next == END ? 0 : 1;
        return next;
    }

    /** In any letter case. */
    boolean isAt(String lowerCase) throws IOException {
        for (int i = 0; i < lowerCase.length(); i++) {
            int next = peek(i);
            if (next != lowerCase.charAt(i) && Character.toLowerCase(next) != lowerCase.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    /** Goes past that text, if it is next. */
    boolean skip(String lowerCase) throws IOException {
        boolean found = isAt(lowerCase);
        position += found ? lowerCase.length() : 0;
        return found;
    }

    void skipPast(String lowerCase) throws IOException {
        while (!skip(lowerCase) && peek() != END) {
            position++;
        }
    }

    void skipUntil(IntPredicate stop) throws IOException {
        while (peek() != END && !stop.test(buffer[position])) {
            position++;
        }
    }

    void skipSpace() throws IOException {
        skipUntil(next -> !isSpace(next));
    }

    /** Goes all the way, but returns only the start of a longer text. */
    String takeUntil(IntPredicate stop, int longest) throws IOException {
        StringBuilder taken = new StringBuilder();
        while (taken.length() < longest && peek() != END && !stop.test(buffer[position])) {
            taken.append(buffer[position++]);
        }
        skipUntil(stop);
        return taken.toString();
    }
}
