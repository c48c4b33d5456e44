package weft.cli;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** The rows to fetch: the arguments, and then the list, which is read only as it is needed. */
final class Rows {
    private static final int BATCH = 512;
    /** Longer than any URL that the fetcher takes, so that what is cut off here could not have been fetched. */
    private static final int LONGEST_LINE = 70_000;
    /** Stands for bytes that do not fit the encoding. No text holds this character. */
    private static final String MISFIT = "\uFFFF";

    private static final Pattern NO_DATA = Pattern.compile("#.*+|[,;|\\h]*+", Pattern.DOTALL);

    private final Iterator<String> arguments;
    private final Reader list;
    private final String name;
    private long rows;
    private long lines;
    private boolean afterReturn;
    private @Nullable Failure failure;

    private Rows(List<String> arguments, Reader list, String name) {
        this.arguments = arguments.iterator();
        this.list = list;
        this.name = name;
    }

    static Rows open(List<String> arguments, @Nullable Path list, Charset encoding) throws Failure {
        if (list == null) {
            return new Rows(arguments, Reader.nullReader(), "");
        }
        boolean piped = list.toString().equals("-");
        String name = piped ? "the standard input" : list.toString();
        try {
            BOMInputStream bytes = BOMInputStream.builder()
                    .setInputStream(piped ? System.in : new FileInputStream(list.toFile()))
                    .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                    .get();
            Charset charset = bytes.hasBOM() ? Charset.forName(bytes.getBOMCharsetName()) : encoding;
            var decoder = charset.newDecoder()
                    .onMalformedInput(CodingErrorAction.REPLACE)
                    .onUnmappableCharacter(CodingErrorAction.REPLACE)
                    .replaceWith(MISFIT);
            return new Rows(arguments, new BufferedReader(new InputStreamReader(bytes, decoder)), name);
        } catch (FileNotFoundException e) {
            throw Failure.badInput("cannot read " + e.getMessage());
        } catch (IOException e) {
            throw Failure.cannotRead(name, e);
        }
    }

    /** Blocks for one row, and adds those that are at hand. Empty at the end, and after {@link #failure}. */
    List<Row> next() {
        List<Row> batch = new ArrayList<>();
        arguments.forEachRemaining(argument -> batch.add(new Row(++rows, argument)));
        try {
            while (failure == null && batch.size() < BATCH && (batch.isEmpty() || list.ready())) {
                String line = readLine();
                if (line == null) {
                    break;
                }
                if (line.contains(MISFIT) || line.contains("\0")) {
                    failure = Failure.badInput("line " + lines + " of " + name
                            + " is not text in the expected encoding. Name the right one with --encoding");
                } else if (!NO_DATA.matcher(Row.trim(line)).matches()) {
                    batch.add(new Row(++rows, line));
                }
            }
        } catch (IOException e) {
            failure = Failure.cannotRead(name, e);
        }
        return batch;
    }

    /** Why the list ended early, if it did. The rows before that point are good. */
    Optional<Failure> failure() {
        return Optional.ofNullable(failure);
    }

    private @Nullable String readLine() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int c = list.read(); c >= 0; c = list.read()) {
            boolean secondHalfOfBreak = afterReturn && c == '\n';
            afterReturn = c == '\r';
            if (c == '\r' || c == '\n') {
                lines += secondHalfOfBreak ? 0 : 1;
                return line.toString();
            }
            if (line.length() < LONGEST_LINE) {
                line.append((char) c);
            }
        }
        lines++;
        return line.isEmpty() ? null : line.toString();
    }
}
