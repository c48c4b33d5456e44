package weft.store;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.List;
import java.util.Optional;
import weft.http.url.Url;
import weft.store.files.BodyFiles;
import weft.store.files.Spool;
import weft.store.io.Digests;
import weft.store.io.Disk;
import weft.store.secrets.QueryKeys;

/** A folder of bodies, each named after its URL. A file gets its name only when it is whole. Thread-safe. */
public final class BodyFolder implements AutoCloseable {
    private final BodyFiles files;

    /** Makes the folder, if need be. */
    public BodyFolder(Path folder) {
        this.files = Disk.work(() -> new BodyFiles(folder.toAbsolutePath(), false, QueryKeys.USUAL));
    }

    /** As records have it: in hexadecimal. */
    public static String sha256(byte[] body) {
        return Digests.hex(Digests.sha256().digest(body));
    }

    /** Returns the file's name within the folder. Another file of that name is never replaced. */
    public String keep(Url url, String contentType, byte[] body) throws IOException {
        try (Spool spool = files.newSpool()) {
            spool.write(body);
            return files.keep(spool, new BodyFiles.Source(url, contentType, ""), sha256(body));
        }
    }

    /**
     * Like {@link #keep}, for a page that has changed. The new body gets the plain name. The earlier copy is deleted if
     * it still has that hash, and is otherwise moved aside.
     */
    public String replace(Url url, String contentType, byte[] body, String earlierName, String earlierSha256)
            throws IOException {
        try (Spool spool = files.newSpool()) {
            spool.write(body);
            return files.replace(
                    spool,
                    new BodyFiles.Source(url, contentType, ""),
                    sha256(body),
                    new BodyFiles.Copy(earlierName, earlierSha256));
        }
    }

    /** A body that has been stored. */
    public record Stored(String name, String sha256) {}

    /** Like {@link #keep} and {@link #replace}, for a body of any size. */
    public Stored keep(Url url, String contentType, InputStream body, Optional<Stored> earlier) throws IOException {
        MessageDigest digest = Digests.sha256();
        try (Spool spool = files.newSpool()) {
            body.transferTo(new DigestOutputStream(spool, digest));
            String sha256 = Digests.hex(digest.digest());
            return new Stored(
                    earlier.isEmpty()
                            ? files.keep(spool, new BodyFiles.Source(url, contentType, ""), sha256)
                            : files.replace(
                                    spool,
                                    new BodyFiles.Source(url, contentType, ""),
                                    sha256,
                                    new BodyFiles.Copy(earlier.get().name, earlier.get().sha256)),
                    sha256);
        }
    }

    /** Those of the names that have no file. */
    public List<String> missing(List<String> names) {
        return Disk.work(() -> names.stream().filter(name -> !files.has(name)).toList());
    }

    @Override
    public void close() {
        files.close();
    }
}
