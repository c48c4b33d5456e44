package weft.lists;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;
import weft.http.advice.Explanation;
import weft.http.advice.Setting;
import weft.hub.Uninterruptibly;

/** The lines of a list, read only as they are needed. */
final class Lines {
    static final int LONGEST = 1 << 20;

    /** Stands for bytes that do not fit the encoding. No text holds this character. */
    private static final String MISFIT = "\uFFFF";

    /** The sample ends at so many characters, or at four times as many if it is not enough yet. */
    private static final int SAMPLE_SIZE = LONGEST;

    record Line(long number, String text) {}

    private final InputStream source;
    private final Reader reader;
    private final String name;
    private final boolean hasBom;
    private final int longest;
    private final char[] buffer = new char[1 << 16];
    private final ArrayDeque<Line> ahead = new ArrayDeque<>();
    private final StringBuilder partial = new StringBuilder();
    private int filled;
    private @Nullable ListException readFailure;
    private long count;
    private boolean afterReturn;
    private boolean ended;
    private @Nullable ListException failure;
    private long firstBadLine = Long.MAX_VALUE;
    private long charactersRead;
    private @Nullable Thread lateRead;

    Lines(InputStream source, String name, Charset encoding, int longest) throws IOException {
        this.longest = longest;
        BOMInputStream bytes = BOMInputStream.builder()
                .setInputStream(source)
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE)
                .get();
        Charset charset = bytes.hasBOM() ? Charset.forName(bytes.getBOMCharsetName()) : encoding;
        this.source = source;
        this.name = name;
        this.hasBom = bytes.hasBOM();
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
     * that is {@code enough} to go on. Lines in another encoding are included, so that naming it later changes no layout.
     */
    List<Line> sample(int lines, Predicate<List<Line>> enough) throws InterruptedException {
        List<Line> sample = List.of();
        while (!ended
                && (sample.isEmpty()
                        || isSmall(sample, lines, 1)
                        || (isSmall(sample, 50 * lines, 4) && !enough.test(sample)))) {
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

    private boolean isSmall(List<Line> sample, int lines, int sizes) {
        return sample.size() < lines && charactersRead < (long) sizes * SAMPLE_SIZE;
    }

    /** What {@link #next} is going to throw, as far as the list has been read. */
    Optional<ListException> failure() {
        return Optional.ofNullable(failure);
    }

    /** The reader is left alone, since a read that waits for a pipe holds its lock. */
    void close() {
        IOUtils.closeQuietly(source);
    }

    void putBack(Line line) {
        ahead.push(line);
    }

    /** Whether {@link #next} would return without a read. */
    boolean isReady() {
        return !ahead.isEmpty();
    }

    /** Returns null at the end, and throws a {@link ListException} after the last good line. */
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
        if (failure != null && (ahead.isEmpty() || ahead.element().number() >= firstBadLine)) {
            throw failure;
        }
        return ahead.poll();
    }

    private void readBlock() {
        try {
            filled = reader.read(buffer);
        } catch (IOException e) {
            filled = 0;
            readFailure = new ListException(name, e);
        }
    }

    private void splitBlock() {
        int start = 0;
        charactersRead += Math.max(0, filled);
        for (int i = 0; i < filled; i++) {
            char each = buffer[i];
            if (each == '\r' || (each == '\n' && !afterReturn)) {
                partial.append(buffer, start, i - start);
                endLine();
            } else if (failure == null && (each == 0 || each == MISFIT.charAt(0))) {
                fail(whyNoText(each));
            }
            start = each == '\r' || each == '\n' ? i + 1 : start;
            afterReturn = each == '\r';
        }
        if (filled > start && partial.append(buffer, start, filled - start).length() > longest) {
            fail("is longer than " + longest + " characters");
            ended = true;
        }
        if (filled < 0 && !partial.isEmpty()) {
            endLine();
        }
        failure = failure != null ? failure : readFailure;
        ended |= filled < 0 || readFailure != null;
    }

    private Explanation whyNoText(char found) {
        Setting encoding = Setting.of("encoding");
        if (found == 0) {
            return hasBom || count > 0
                    ? Explanation.of("holds a NUL character. Delete it")
                    : Explanation.of(
                            "holds a NUL character. If the list is in UTF-16LE or UTF-16BE, say so with ", encoding);
        }
        return hasBom
                ? Explanation.of("is not text in the encoding that the file's byte order mark names. Mend the line")
                : Explanation.of("is not text in the expected encoding. Name the right one with ", encoding);
    }

    private void endLine() {
        ahead.add(new Line(++count, partial.toString()));
        partial.setLength(0);
    }

    private void fail(Object problem) {
        if (failure == null) {
            firstBadLine = count + 1;
            failure = new ListException(Explanation.of("line " + firstBadLine + " of " + name + " ", problem));
        }
    }
}
