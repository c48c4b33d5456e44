package weft.cli.report;

import weft.crawl.CrawlException;
import weft.lists.ListException;
import weft.store.StoreException;

/** Ends the command with a message and an exit status, and without a stack trace. */
public final class Failure extends RuntimeException {
    public static final int BAD_INPUT = 2;
    public static final int CANNOT_WRITE = 3;
    public static final int INTERRUPTED = 130;

    private static final long serialVersionUID = 1;

    private final int exitStatus;

    private Failure(int exitStatus, String message) {
        super(message);
        this.exitStatus = exitStatus;
    }

    public static Failure badInput(String message) {
        return new Failure(BAD_INPUT, message);
    }

    public static Failure of(CrawlException cause) {
        return new Failure(
                cause.reason() == CrawlException.Reason.STORAGE ? CANNOT_WRITE : BAD_INPUT,
                cause.explanation().text(Flags::of));
    }

    public static Failure of(StoreException cause) {
        return switch (cause.reason()) {
            case REFUSED -> badInput(cause.explanation().text(Flags::of));
            case CANNOT_WRITE -> new Failure(CANNOT_WRITE, cause.explanation().text(Flags::of));
            case CLOSED_PIPE -> new Failure(CANNOT_WRITE, ""); // It is no news to the user.
        };
    }

    public static Failure of(ListException cause) {
        return badInput(cause.explanation().text(Flags::of));
    }

    public Failure followedBy(String advice) {
        return String.valueOf(getMessage()).isEmpty() ? this : new Failure(exitStatus, getMessage() + ". " + advice);
    }

    public int exitStatus() {
        return exitStatus;
    }
}
