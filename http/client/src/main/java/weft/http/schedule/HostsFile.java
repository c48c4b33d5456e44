package weft.http.schedule;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The names that a machine knows without a name server. */
final class HostsFile {
    private static final Pattern SPACE = Pattern.compile("\\s+");

    private HostsFile() {}

    /** Blocks. A file that cannot be read lists nothing. */
    static boolean listsAll(Collection<String> hosts) {
        String windows = System.getenv("SystemRoot");
        Path file = windows == null ? Path.of("/etc/hosts") : Path.of(windows, "System32/drivers/etc/hosts");
        Set<String> unlisted = new HashSet<>(hosts);
        try (Stream<String> lines = Files.lines(file, ISO_8859_1)) {
            lines.map(line -> line.split("#", 2)[0].toLowerCase(Locale.ROOT))
                    .flatMap(SPACE::splitAsStream)
                    .forEach(unlisted::remove);
            return unlisted.isEmpty();
        } catch (IOException | UncheckedIOException _) {
            return hosts.isEmpty();
        }
    }
}
