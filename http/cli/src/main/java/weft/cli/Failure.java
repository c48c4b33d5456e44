package weft.cli;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;
import weft.crawl.CrawlException;
import weft.http.FailureBoundary;

/** Ends the command with a message and an exit status, and without a stack trace. */
final class Failure extends RuntimeException implements FailureBoundary.EndsTheRun {
    static final int BAD_INPUT = 2;
    static final int CANNOT_WRITE = 3;
    static final int INTERRUPTED = 130;

    private static final long serialVersionUID = 1;

    private final int exitStatus;

    private Failure(int exitStatus, String message) {
        super(message);
        this.exitStatus = exitStatus;
    }

    static Failure badInput(String message) {
        return new Failure(BAD_INPUT, message);
    }

    static Failure cannotRead(Object source, IOException cause) {
        return new Failure(BAD_INPUT, "cannot read " + source + ": " + reason(cause));
    }

    static Failure cannotWrite(Object target, IOException cause) {
        return new Failure(CANNOT_WRITE, "cannot write " + target + ": " + reason(cause));
    }

    /** The reader of a pipe has had enough, which is no news to the user. */
    static Failure closedPipe() {
        return new Failure(CANNOT_WRITE, "");
    }

    static Failure cannotWrite(String message) {
        return new Failure(CANNOT_WRITE, message);
    }

    static Failure of(CrawlException cause) {
        return new Failure(
                cause.reason() == CrawlException.Reason.STORAGE ? CANNOT_WRITE : BAD_INPUT,
                String.valueOf(cause.getMessage()));
    }

    Failure followedBy(String advice) {
        return String.valueOf(getMessage()).isEmpty() ? this : new Failure(exitStatus, getMessage() + ". " + advice);
    }

    int exitStatus() {
        return exitStatus;
    }

    static @Nullable String reason(IOException cause) {
        return switch (cause) {
            case NoSuchFileException _ -> "no such file or folder";
            case AccessDeniedException _ -> "permission denied";
            case FileAlreadyExistsException e -> e.getFile() + " is in the way";
            case FileNotFoundException e -> String.valueOf(e.getMessage()).replaceFirst("(?s).*\\((.*)\\)", "$1");
            case FileSystemException e when e.getReason() != null -> e.getReason();
            default -> cause.getMessage();
        };
    }
}
