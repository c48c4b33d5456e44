package weft.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Predicate;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;
import weft.hub.Uninterruptibly;

/** The lines of a list, read only as they are needed. */
final class Lines {
    static final int LONGEST = 1 << 20;

    /** Stands for bytes that do not fit the encoding. No text holds this character. */
    private static final String MISFIT = "\uFFFF";

    record Line(long number, String text) {}

    private final Reader reader;
    private final String name;
    private final char[] buffer = new char[1 << 16];
    private final ArrayDeque<Line> ahead = new ArrayDeque<>();
    private final StringBuilder partial = new StringBuilder();
    private int filled;
    private @Nullable Failure readFailure;
    private long count;
    private boolean afterReturn;
    private boolean ended;
    private @Nullable Failure failure;
    private @Nullable Thread lateRead;

    Lines(InputStream source, String name, Charset encoding) throws IOException {
        BOMInputStream bytes = BOMInputStream.builder()
                .setInputStream(source)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        Charset charset = bytes.hasBOM() ? Charset.forName(bytes.getBOMCharsetName()) : encoding;
        this.name = name;
        this.reader = new InputStreamReader(
                bytes,
                charset.newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith(MISFIT));
    }

    String name() {
        return name;
    }

    /**
     * The first lines, which {@link #next} will give again. A pipe whose writer pauses gives only what has come, as soon as
     * that is {@code enough} to go on.
     */
    List<Line> sample(int lines, Predicate<List<Line>> enough) throws InterruptedException {
        List<Line> sample = List.of();
        while (!ended && (sample.size() < lines || (sample.size() < 50 * lines && !enough.test(sample)))) {
            Thread read = Thread.ofPlatform().daemon().start(this::readBlock);
            if (!read.join(Duration.ofMillis(300)) && enough.test(sample)) {
                lateRead = read;
                break;
            }
            read.join();
            splitBlock();
            sample = List.copyOf(ahead);
        }
        return sample;
    }

    void putBack(Line line) {
        ahead.push(line);
    }

    /** Whether {@link #next} would return without a read. */
    boolean isReady() {
        return !ahead.isEmpty();
    }

    /** Returns null at the end, and throws a {@link Failure} after the last good line. */
    @Nullable
    Line next() {
        while (ahead.isEmpty() && !ended) {
            if (lateRead == null) {
                readBlock();
            } else {
                Uninterruptibly.run(lateRead::join);
                lateRead = null;
            }
            splitBlock();
        }
        if (ahead.isEmpty() && failure != null) {
            throw failure;
        }
        return ahead.poll();
    }

    private void readBlock() {
        try {
            filled = reader.read(buffer);
        } catch (IOException e) {
            filled = 0;
            readFailure = Failure.cannotRead(name, e);
        }
    }

    private void splitBlock() {
        int start = 0;
        for (int i = 0; i < filled && failure == null; i++) {
            char each = buffer[i];
            if (each == '\r' || (each == '\n' && !afterReturn)) {
                partial.append(buffer, start, i - start);
                endLine();
            } else if (each == 0 || each == MISFIT.charAt(0)) {
                fail(
                        count == 0 && buffer[0] == 'P' && buffer[1] == 'K'
                                ? "is from a workbook or an archive. Save the list as CSV"
                                : "is not text in the expected encoding. Name the right one with --encoding");
            }
            start = each == '\r' || each == '\n' ? i + 1 : start;
            afterReturn = each == '\r';
        }
        if (filled > start && partial.append(buffer, start, filled - start).length() > LONGEST) {
            fail("is longer than " + LONGEST + " characters");
        }
        if (filled < 0 && !partial.isEmpty()) {
            endLine();
        }
        failure = failure != null ? failure : readFailure;
        ended = filled < 0 || failure != null;
    }

    private void endLine() {
        ahead.add(new Line(++count, partial.toString()));
        partial.setLength(0);
    }

    private void fail(String problem) {
        if (failure == null) {
            failure = Failure.badInput("line " + (count + 1) + " of " + name + " " + problem);
        }
    }
}
