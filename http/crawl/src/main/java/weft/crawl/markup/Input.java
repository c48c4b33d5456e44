package weft.crawl.markup;

import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;

/** Characters with a little lookahead. What is taken from them has a stated length at most. */
final class Input {
    static final int END = -1;

    /** The JDK's decoder is fast only up to the first character of each read that is not ASCII. */
    private static final int READ_SIZE = 1024;

    private final Reader reader;

    private char[] buffer = new char[2 * READ_SIZE];
    private long discarded;
    private int position;
    private int limit;
    private boolean drained;

    /** A set of characters, all below the letters. */
    record Stops(long bits) {
        static final String SPACES = " \n\t\r\f";

        static Stops of(String characters) {
            return new Stops(characters.chars().mapToLong(each -> 1L << each).sum());
        }

        boolean has(int next) {
            return next >= 0 && next < Long.SIZE && (bits >>> next & 1) != 0;
        }
    }

    private static final Stops SPACES = Stops.of(Stops.SPACES);

    Input(Reader reader) {
        this.reader = reader;
    }

    static boolean isSpace(int next) {
        return SPACES.has(next);
    }

    int peek() throws IOException {
        return peek(0);
    }

    int peek(int ahead) throws IOException {
        return position + ahead < limit || fill(ahead + 1) ? buffer[position + ahead] : END;
    }

    int next() throws IOException {
        int next = peek();
        position += next == END ? 0 : 1;
        return next;
    }

    /** In any letter case. */
    boolean isAt(String lowerCase) throws IOException {
        return isAt(lowerCase, 0);
    }

    boolean isAt(String lowerCase, int ahead) throws IOException {
        for (int i = 0; i < lowerCase.length(); i++) {
            int next = peek(ahead + i);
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

    /** For characters that have been looked at. */
    void skip(int count) {
        position += count;
    }

    void skipPast(String lowerCase) throws IOException {
        while (!skip(lowerCase) && peek() != END) {
            position++;
        }
    }

    void skipUntil(Stops stops) throws IOException {
        while (peek() != END && !stops.has(buffer[position])) {
            position++;
        }
    }

    void skipSpace() throws IOException {
        while (isSpace(peek())) {
            position++;
        }
    }

    /** How far ahead the next stop or the end is, from {@code ahead} on and {@code most} at most. */
    int distanceTo(Stops stops, int ahead, int most) throws IOException {
        int distance = ahead;
        while (distance < most && peek(distance) != END) {
            char[] characters = buffer;
            int end = position + Math.min(most, limit - position);
            for (int i = position + distance; i < end; i++) {
                if (stops.has(characters[i])) {
                    return i - position;
                }
            }
            distance = end - position;
        }
        return distance;
    }

    /** For characters that have been looked at. */
    String copy(int length) {
        return new String(buffer, position, length);
    }

    /** For characters that have been looked at. */
    String take(int length) {
        String taken = copy(length);
        position += length;
        return taken;
    }

    /** How many characters have been passed. */
    long offset() {
        return discarded + position;
    }

    /** Goes all the way, but returns only the start of a longer text. The first {@code ahead} characters are no stops. */
    String takeUntil(Stops stops, int ahead, int longest) throws IOException {
        int length = distanceTo(stops, ahead, longest);
        String taken = take(length);
        if (length >= longest) {
            skipUntil(stops);
        }
        return taken;
    }

    /** Returns false if there are not so many characters left. */
    private boolean fill(int wanted) throws IOException {
        while (limit - position < wanted && !drained) {
            if (position > 0) {
                System.arraycopy(buffer, position, buffer, 0, limit - position);
                discarded += position;
                limit -= position;
                position = 0;
            } else if (limit == buffer.length) {
                buffer = Arrays.copyOf(buffer, buffer.length + buffer.length / 2);
            }
            int count = reader.read(buffer, limit, Math.min(READ_SIZE, buffer.length - limit));
            drained = count < 0;
            limit += Math.max(count, 0);
        }
        return limit - position >= wanted;
    }
}
