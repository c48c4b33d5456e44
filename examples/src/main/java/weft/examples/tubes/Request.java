package weft.examples.tubes;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A command line, parsed. A 64-bit number is unsigned. */
record Request(Verb verb, List<Long> numbers, List<String> tubes) {
    /** beanstalkd's, without the line's end. */
    static final int LONGEST_LINE = 222;

    /** A wait can name many tubes. */
    static final int LONGEST_WAIT = 16 << 10;

    static final int LARGEST_JOB = 65_535;

    private static final List<Verb> VERBS = List.of(Verb.values());
    private static final Pattern NAME = Pattern.compile("[\\w+/;.$()][\\w+/;.$()-]{0,199}+(?!\\S)");
    private static final Pattern LOOSE_NUMBER = Pattern.compile("\\s*([+-]?\\d+)");

    static Request parse(String line) throws Refusal {
        if (line.length() > (line.startsWith(Verb.WAIT_TUBE_STATS.word) ? LONGEST_WAIT : LONGEST_LINE)
                || line.indexOf('\0') >= 0) {
            throw Refusal.badFormat();
        }
        for (Verb verb : VERBS) {
            if (line.startsWith(verb.prefix)) {
                return new Parser(verb, line).parse();
            }
        }
        throw new Refusal("UNKNOWN_COMMAND");
    }

    long number(int index) {
        return numbers.get(index);
    }

    String tube() {
        return tubes.getFirst();
    }

    private static final class Parser {
        final Request request;
        final String line;
        int position;

        Parser(Verb verb, String line) {
            this.request = new Request(verb, new ArrayList<>(4), new ArrayList<>());
            this.line = line;
            this.position = verb.prefix.length();
        }

        Request parse() throws Refusal {
            String shape = request.verb.shape;
            for (int i = 0; i < shape.length(); i++) {
                switch (shape.charAt(i)) {
                    case 'n' -> number(0xFFFFFFFFL);
                    case 'i' -> number(-1);
                    case 't' -> name(shape.length() > 1);
                    case '*' -> {
                        while (skipSpaces() && position < line.length()) {
                            name(false);
                        }
                    }
                    default -> looseNumber();
                }
            }
            boolean tooBig = request.verb == Verb.PUT && request.number(3) > LARGEST_JOB; // That comes first.
            if (position < line.length() && !tooBig) {
                throw Refusal.badFormat();
            }
            return request;
        }

        private void number(long most) throws Refusal {
            skipSpaces();
            int start = position;
            while (position < line.length() && line.charAt(position) >= '0' && line.charAt(position) <= '9') {
                position++;
            }
            try {
                long value = Long.parseUnsignedLong(line, start, position, 10);
                if (Long.compareUnsigned(value, most) > 0) {
                    throw Refusal.badFormat();
                }
                request.numbers.add(value);
            } catch (NumberFormatException _) {
                throw Refusal.badFormat();
            }
        }

        /** As C's strtol, cut to 32 bits. To a time-out, no number is 0 and a negative one is for ever. */
        private void looseNumber() throws Refusal {
            Matcher digits = LOOSE_NUMBER.matcher(line).region(position, line.length());
            boolean found = digits.lookingAt();
            BigInteger value = found ? new BigInteger(digits.group(1)) : BigInteger.ZERO;
            if (request.verb == Verb.KICK
                    ? !found || value.abs().bitLength() > 64
                    : request.verb != Verb.QUIT && value.bitLength() > 63) {
                throw Refusal.badFormat();
            }
            request.numbers.add((long) value.intValue());
            position = line.length();
        }

        private void name(boolean afterSpaces) throws Refusal {
            if (afterSpaces) {
                skipSpaces();
            }
            Matcher name = NAME.matcher(line).region(position, line.length());
            if (!name.lookingAt()) {
                throw Refusal.badFormat();
            }
            request.tubes.add(name.group());
            position = name.end();
        }

        private boolean skipSpaces() {
            int start = position;
            while (position < line.length() && line.charAt(position) == ' ') {
                position++;
            }
            return position > start;
        }
    }
}
