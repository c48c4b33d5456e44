package weft.store.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.url.Url;
import weft.store.StoreException;
import weft.store.io.Digests;
import weft.store.io.Disk;
import weft.store.secrets.QueryKeys;

/** The folder of a job's bodies. A body gets its name by a rename, and only when it is whole. */
public final class BodyFiles implements AutoCloseable {
    /** A body that was stored, by the name that it got and the hash that it had. */
    public record Copy(String name, String sha256) {}

    /** What a body is named after. Either header may be empty. */
    public record Source(Url url, String contentType, String disposition) {}

    private final Path root;
    private final QueryKeys keys;
    private final PartialFiles partials;
    private final PartialDownloads partialDownloads;
    /** When overwriting, what is older than this is an earlier run's, and may go. */
    private final Instant replaceableBefore;

    public BodyFiles(Path root, boolean overwrite, QueryKeys keys) {
        this.keys = keys;
        this.root = root;
        this.partials = new PartialFiles(root);
        this.replaceableBefore = overwrite ? Instant.now().minusMillis(20) : Instant.MIN; // File times lag by a tick.
        try {
            if (!Files.isDirectory(root)) {
                Files.createDirectories(root);
            }
            partials.sweep();
            this.partialDownloads = new PartialDownloads(root, partials);
        } catch (IOException e) {
            throw StoreException.cannotWrite(root, e);
        }
    }

    public Spool newSpool() {
        return new Spool(partials);
    }

    @Override
    public void close() {
        partials.close();
    }

    public PartialDownloads partialDownloads() {
        return partialDownloads;
    }

    public boolean has(String file) {
        return Files.isRegularFile(resolve(root, file));
    }

    /** -1 if there is no such file. */
    public long sizeOf(String file) throws IOException {
        return has(file) ? Files.size(resolve(root, file)) : -1;
    }

    /** In hexadecimal. */
    public String hashOf(String name, MessageDigest digest) throws IOException {
        try (DigestInputStream in = new DigestInputStream(Files.newInputStream(resolve(root, name)), digest)) {
            in.transferTo(OutputStream.nullOutputStream());
            return Digests.hex(digest.digest());
        }
    }

    /** Empty if there is no such file. */
    public byte[] startOf(String name, int most) throws IOException {
        try (InputStream in = has(name) ? Files.newInputStream(resolve(root, name)) : InputStream.nullInputStream()) {
            return in.readNBytes(most);
        }
    }

    /** Returns the body's name within the folder. */
    public String keep(Spool body, Source source, String sha256) throws FetchException {
        return store(body, file -> place(file, nameOf(source), sha256));
    }

    /**
     * Like {@link #keep}, for a page that has changed. The new body gets the plain name. The earlier copy is deleted if
     * it is as it was stored, and any other file of that name is moved aside, under a hash of its own.
     */
    public String replace(Spool body, Source source, String sha256, Copy earlier) throws FetchException {
        return store(body, file -> {
            String name =
                    FileNames.stillSuits(earlier.name, source.url, source.contentType, keys) && isOwnFile(earlier.name)
                            ? earlier.name
                            : nameOf(source);
            boolean untouched =
                    isOwnFile(earlier.name) && sha256Of(earlier.name).equals(earlier.sha256);
            if (untouched && name.equals(earlier.name)) {
                Files.move(file, resolve(root, name), StandardCopyOption.ATOMIC_MOVE);
                return name;
            }
            if (isOwnFile(name) && Files.mismatch(file, resolve(root, name)) >= 0) {
                moveAside(name);
            }
            String placed = place(file, name, sha256);
            if (untouched && !placed.equals(earlier.name)) {
                Files.deleteIfExists(resolve(root, earlier.name));
            }
            return placed;
        });
    }

    /**
     * Stores the body under a name of the user's, in place of the {@code earlier} copy if that has it. Returns false if the
     * name, or one of its folders, is another file's.
     */
    public boolean keepAs(Spool body, String name, @Nullable Copy earlier) throws FetchException {
        try {
            var _ = store(body, file -> placeAs(file, name, earlier));
            return true;
        } catch (FetchException e) {
            if (e.getCause() instanceof FileAlreadyExistsException) {
                return false;
            }
            throw e;
        }
    }

    private String placeAs(Path body, String name, @Nullable Copy earlier) throws IOException {
        Path target = resolve(root, name);
        makeFolders(target.getParent());
        if (isOwnFile(name) && Files.mismatch(body, target) < 0) {
            return name;
        }
        if (earlier != null && earlier.name.equals(name) && isOwnFile(name)) {
            if (sha256Of(name).equals(earlier.sha256)) {
                Files.move(body, target, StandardCopyOption.ATOMIC_MOVE);
                return name;
            }
            moveAside(name);
        }
        if (!moveIfFree(body, target)) {
            throw new FileAlreadyExistsException(name);
        }
        return name;
    }

    private void moveAside(String name) throws IOException {
        Path file = resolve(root, name);
        Path aside = resolve(root, FileNames.tagged(name, sha256Of(name)));
        if (!moveIfFree(file, aside) && Files.isRegularFile(aside, NOFOLLOW_LINKS) && Files.mismatch(file, aside) < 0) {
            Files.delete(file);
        }
    }

    private String sha256Of(String name) throws IOException {
        return hashOf(name, Digests.sha256());
    }

    private String nameOf(Source source) {
        return FileNames.of(source.url, source.contentType, source.disposition, keys);
    }

    private static String store(Spool body, IOFunction<Path, String> naming) throws FetchException {
        try {
            return Disk.work(() -> {
                try {
                    return naming.apply(body.toFile());
                } finally {
                    body.delete();
                }
            });
        } catch (IOException e) {
            throw Spool.cannotStore(e);
        }
    }

    /** Whether the name leads to a file within the folder, through no link. */
    private boolean isOwnFile(String name) throws IOException {
        Path folder = root.toRealPath();
        Path file = resolve(folder, name);
        return file.startsWith(folder)
                && Files.isRegularFile(file, NOFOLLOW_LINKS)
                && file.toRealPath().equals(file);
    }

    /** A URL can be listed twice, or have been fetched before. The same bytes share a file, and others get their own. */
    private String place(Path body, String name, String sha256) throws IOException {
        makeFolders(resolve(root, name).getParent());
        for (String candidate : List.of(name, FileNames.tagged(name, sha256))) {
            Path target = resolve(root, candidate);
            if (moveIfFree(body, target)
                    || (Files.isRegularFile(target, NOFOLLOW_LINKS) && Files.mismatch(body, target) < 0)) {
                return candidate;
            }
        }
        throw new FileAlreadyExistsException(name);
    }

    private synchronized boolean moveIfFree(Path body, Path target) throws IOException {
        boolean free = !Files.exists(target, NOFOLLOW_LINKS)
                || (Files.isRegularFile(target, NOFOLLOW_LINKS)
                        && Files.getLastModifiedTime(target).toInstant().isBefore(replaceableBefore));
        if (free) {
            Files.move(body, target, StandardCopyOption.ATOMIC_MOVE);
        }
        return free;
    }

    /** Names are in UTF-8 whatever the locale, which only a path that is made from a URI can be. */
    private static Path resolve(Path folder, String name) {
        if (name.chars().allMatch(each -> each > 0 && each < 0x80)) {
            return folder.resolve(name);
        }
        String escaped = HexFormat.of().withPrefix("%").formatHex(name.getBytes(UTF_8));
        return Path.of(URI.create(folder.toUri() + escaped.replace("%2f", "/")));
    }

    /** Follows no link, which could lead out of the folder. */
    private synchronized void makeFolders(@Nullable Path folder) throws IOException {
        if (folder != null && !folder.equals(root)) {
            makeFolders(folder.getParent());
            if (!Files.isDirectory(folder, NOFOLLOW_LINKS)) {
                Files.createDirectory(folder);
            }
        }
    }
}
