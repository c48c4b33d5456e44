package weft.store.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import weft.http.Request;
import weft.http.ResponseHead;
import weft.http.url.Url;
import weft.store.io.Digests;
import weft.store.io.Disk;

/**
 * The starts of large bodies that have broken off, which outlast their run so that a later one can go on from them. Each is
 * {@code .weft-resume-URL-VERSION.part}, and {@code .weft-resume-URL.version} has its validator, its total length and, if known, its
 * Content-Type, the path of the URL that answered and a hash of all that URL, a line each.
 */
public final class PartialDownloads {
    private static final String PREFIX = ".weft-resume-";
    private static final String SUFFIX = ".version";

    /** A smaller body is fetched again sooner than its files are made. */
    private static final int SMALLEST = 1 << 20;

    private static final List<String> UNKNOWN_SOURCE = List.of("", "", "");

    private record Version(String validator, long total) {}

    private final Path folder;
    private final PartialFiles partials;
    private final Set<String> found = new HashSet<>();

    PartialDownloads(Path folder, PartialFiles partials) throws IOException {
        this.partials = partials;
        this.folder = folder;
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, PREFIX + "*" + SUFFIX)) {
            files.forEach(file -> found.add(String.valueOf(file.getFileName()).replace(SUFFIX, "")));
        }
    }

    public Claim claim(String url) {
        return new Claim(url);
    }

    /** One fetch's use of its URL's partial download. If another fetch has that, or anything goes wrong with it, this one does without. */
    public final class Claim implements AutoCloseable {
        private final String url;
        private @Nullable LockFile lock;
        private @Nullable Version version;
        /** The lines of the version file after the first two. */
        private List<String> source = UNKNOWN_SOURCE;

        private Claim(String url) {
            this.url = url;
        }

        public Request resuming(Request request) {
            if (!found.isEmpty() && found.contains(stem())) {
                Disk.work(this::load);
            }
            return version == null
                    ? request
                    : request.resumeFrom(
                            partOf(version), version.validator, version.total, source.get(0), source.get(1));
        }

        /** It lasts if the body is large, and could be resumed. */
        public Spool spoolFor(ResponseHead head) {
            long total = head.contentLength().orElse(-1);
            if ((total >= 0 && total < SMALLEST)
                    || head.status() != 200
                    || head.validator().isEmpty()
                    || head.header("Content-Encoding").isPresent()) {
                return new Spool(partials);
            }
            Version arriving = new Version(head.validator().orElseThrow(), total);
            List<String> from = List.of(
                    head.header("Content-Type").orElse(""),
                    Url.tryParse(head.url()).orElseThrow().path(),
                    Long.toHexString(Digests.key(head.url())));
            // From another URL, the same version may be other bytes. The start is then written again, as it is read.
            return arriving.equals(version) && from.getLast().equals(source.getLast())
                    ? Disk.work(() -> Spool.appendingTo(partOf(arriving), partials))
                    : new Spool(partials, () -> begin(arriving, from));
        }

        /** The row has ended in a way that leaves nothing to go on from. */
        public void discard() {
            if (lock != null) {
                Disk.work(this::delete);
            }
        }

        @Override
        public void close() {
            if (lock != null) {
                Disk.work(() -> IOUtils.closeQuietly(lock));
            }
        }

        private void load() {
            try {
                List<String> lines = isLocked() ? Files.readAllLines(versionFile(), ISO_8859_1) : List.of();
                source = lines.size() == 5 ? lines.subList(2, 5) : UNKNOWN_SOURCE;
                version = lines.size() >= 2 && lines.get(1).matches("-?\\d{1,18}")
                        ? new Version(lines.getFirst(), Long.parseLong(lines.get(1)))
                        : null;
            } catch (IOException _) {
                // The body is fetched whole.
            }
        }

        /** Returns null if the URL is another fetch's. */
        private @Nullable Path begin(Version arriving, List<String> from) throws IOException {
            if (!isLocked()) {
                return null;
            }
            delete();
            Files.deleteIfExists(partOf(arriving));
            Files.write(
                    versionFile(),
                    Stream.concat(Stream.of(arriving.validator, String.valueOf(arriving.total)), from.stream())
                            .toList(),
                    ISO_8859_1);
            source = from;
            version = arriving;
            return partOf(arriving);
        }

        private void delete() {
            if (version != null) {
                FileUtils.deleteQuietly(partOf(version).toFile());
            }
            FileUtils.deleteQuietly(versionFile().toFile());
            version = null;
        }

        private boolean isLocked() {
            try {
                lock = lock != null ? lock : LockFile.tryAcquire(folder.resolve(stem() + ".lock"));
            } catch (IOException _) {
                // This file system has no locks.
            }
            return lock != null;
        }

        private Path versionFile() {
            return folder.resolve(stem() + SUFFIX);
        }

        private Path partOf(Version of) {
            return folder.resolve(
                    stem() + "-" + HexFormat.of().toHexDigits(Digests.key(of.validator + " " + of.total)) + ".part");
        }

        private String stem() {
            return PREFIX + HexFormat.of().toHexDigits(Digests.key(url));
        }
    }
}
