package weft.http.transfer;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import weft.Weft;
import weft.http.DownloadProgress;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.Fetcher;
import weft.http.Request;
import weft.http.ResponseHead;
import weft.http.body.OffloadedFile;
import weft.http.judge.BodyKind;
import weft.http.judge.Expectation;
import weft.http.judge.Objection;
import weft.http.judge.PageStart;
import weft.http.url.Url;
import weft.hub.ThreadCancellation;

/** Writes a body to a hidden file beside its target, which gets its name only when it is whole and on the disk. */
public final class Download {
    private static final int BLOCK = 256 * 1024;

    private final Path target;
    private final DownloadProgress progress;

    public Download(Path target, DownloadProgress progress) {
        this.target = target;
        this.progress = progress;
    }

    public ResponseHead run(Fetcher http, Request request) throws FetchException {
        return onDisk(() -> {
            Path file = Weft.offload(this::resolveTarget);
            Path part = file.resolveSibling(".weft-" + UUID.randomUUID() + ".part");
            try {
                ResponseHead head;
                // A killed tasklet does not wait for the pool, which could then create the file after it has been
                // deleted.
                Weft.shield(() -> Weft.offload(() -> copyPermissions(file, Files.createFile(part))));
                try (OffloadedFile out = OffloadedFile.open(part, StandardOpenOption.WRITE)) {
                    head = http.stream(
                            forAFile(request),
                            (each, body) -> onDisk(() -> store(each, body, out, expectation(each, file))));
                }
                Files.move(part, file, StandardCopyOption.ATOMIC_MOVE);
                return head;
            } finally {
                Files.deleteIfExists(part);
            }
        });
    }

    /** A coding that is made on the way could not be resumed, and would hide the size. */
    private static Request forAFile(Request request) {
        Request file = request.resumable().asPublished();
        return request.headers().containsKey("accept-encoding") ? file : file.header("Accept-Encoding", "identity");
    }

    /** A link stays a link, and a device is never replaced. */
    private Path resolveTarget() throws IOException {
        if (!Files.exists(target)) {
            Path folder = target.toAbsolutePath().getParent();
            if (folder != null && !Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
            return target.toAbsolutePath();
        }
        if (!Files.isRegularFile(target)) {
            throw new FileSystemException(target.toString(), null, "is not a regular file");
        }
        return target.toRealPath();
    }

    /** A private file stays private, also while its successor is written. */
    private static void copyPermissions(Path file, Path part) throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(part, PosixFileAttributeView.class);
        if (view != null && Files.exists(file)) {
            view.setPermissions(Files.getPosixFilePermissions(file));
        }
    }

    private ResponseHead store(ResponseHead head, InputStream body, OffloadedFile out, Expectation expected)
            throws IOException {
        if (head.status() / 100 != 2
                || Expectation.objectionTo(head.status(), head::header, expected.earlier())
                        .isPresent()) {
            throw FetchException.unwantedStatus(head);
        }
        OptionalLong total = totalOf(head);
        out.clear();
        long done = 0;
        progress.update(done, total);
        PageStart start = new PageStart(head.header("Content-Type").orElse(""));
        byte[] block = new byte[BLOCK];
        for (int count = body.read(block); count >= 0; count = body.read(block)) {
            out.write(block, count);
            start.add(block, 0, count);
            done += count;
            progress.update(done, total);
        }
        Optional<Objection> objection = start.judgedBy(expected, urlOf(head.url()));
        if (objection.isPresent()) {
            throw new FetchException(Code.BLOCKED, objection.get().message());
        }
        out.force();
        return head;
    }

    private static Expectation expectation(ResponseHead head, Path file) throws IOException {
        Url asked = urlOf(head.trail().redirects().stream().findFirst().orElse(head.url()));
        BodyKind earlier = Weft.offload(() -> {
            try (InputStream in = Files.exists(file) ? Files.newInputStream(file) : InputStream.nullInputStream()) {
                BodyKind kind =
                        BodyKind.ofCopy(in.readNBytes(PageStart.MOST_BYTES), String.valueOf(file.getFileName()), "");
                return kind.isFile() ? BodyKind.FILE : kind; // It may have come from another URL.
            }
        });
        return new Expectation(asked, String.valueOf(file.getFileName()), false, () -> earlier);
    }

    private static Url urlOf(String asSent) {
        return Url.tryParse(asSent).orElseThrow();
    }

    private static OptionalLong totalOf(ResponseHead head) {
        return head.header("Content-Encoding").isPresent() ? OptionalLong.empty() : head.contentLength();
    }

    private <T> T onDisk(Weft.Computation<T, IOException> work) throws FetchException {
        try {
            return work.compute();
        } catch (FetchException e) {
            throw e;
        } catch (IOException e) {
            if (Thread.currentThread().isInterrupted()) {
                throw ThreadCancellation.interrupted(e);
            }
            throw new FetchException(Code.WRITE, "Cannot write " + target + ": " + e, e);
        }
    }
}
