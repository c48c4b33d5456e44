package weft.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import weft.Channel;
import weft.Weft;

/** Finds a stream's format in one pass. Each parser is a tasklet that gets every line, and drops out if it throws. */
final class SniffFormat {
    /** SDF takes any first three lines, so to be the last one left means little before this. */
    private static final int ENOUGH_LINES = 6;

    private static final int LONGEST_LINE = 1 << 16;

    private final Map<String, Channel<String>> left = new LinkedHashMap<>();

    static void main(String[] files) throws Exception {
        if (files.length == 0) {
            throw new UsageException("name a file, or - for the standard input");
        }
        List<String> problems = new ArrayList<>();
        for (String file : files) {
            try (InputStream bytes = OffloadedFile.open(file)) {
                LineNumberReader in = new LineNumberReader(new InputStreamReader(bytes, UTF_8));
                List<String> formats = Weft.run(() -> new SniffFormat().sniff(in));
                IO.println(Printable.of(file) + ": " + (formats.isEmpty() ? "unknown" : String.join(" or ", formats)));
            } catch (IOException e) {
                problems.add(e instanceof FileNotFoundException ? e.getMessage() : file + " (" + e.getMessage() + ")");
            }
        }
        if (!problems.isEmpty()) {
            throw new BadInputException("cannot read " + String.join(", ", problems));
        }
    }

    private List<String> sniff(LineNumberReader in) throws IOException {
        start("PDB", Molecules::readPdb);
        start("SDF", Molecules::readSdf);
        Weft.schedule();
        // Each parser waits for a line, so a send runs it at once, and returns when it has dealt with the line.
        for (int count = 0; left.size() > 1 || (left.size() == 1 && count < ENOUGH_LINES); count++) {
            String line = readLine(in);
            if (line == null) {
                left.values().forEach(Channel::close);
                Weft.schedule();
                break;
            }
            List.copyOf(left.values()).forEach(lines -> lines.send(line));
        }
        return List.copyOf(left.keySet());
    }

    private void start(String format, Function<Iterator<String>, ?> parser) {
        Channel<String> lines = new Channel<>();
        left.put(format, lines);
        Weft.spawnDaemon(() -> {
            try {
                var _ = parser.apply(lines.iterator());
                lines.forEach(_ -> {}); // It has succeeded, and so takes whatever follows.
            } catch (RuntimeException _) {
                left.remove(format);
            }
        });
    }

    /** Unlike the JDK's, this breaks an endless line, and so does not fill the heap. */
    private static @Nullable String readLine(LineNumberReader in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                return line.isEmpty() ? null : withoutBom(line);
            }
            if (line.append((char) next).length() > LONGEST_LINE) {
                break;
            }
        }
        return withoutBom(line);
    }

    private static String withoutBom(StringBuilder line) {
        return line.toString().replace("\uFEFF", "");
    }
}
