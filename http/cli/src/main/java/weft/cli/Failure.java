package weft.cli;

import weft.crawl.CrawlException;

/** Ends the command with a message and an exit status, and without a stack trace. */
final class Failure extends RuntimeException {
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

    static Failure of(CrawlException cause) {
        return new Failure(
                cause.reason() == CrawlException.Reason.STORAGE ? CANNOT_WRITE : BAD_INPUT,
                String.valueOf(cause.getMessage()));
    }

    static Failure of(StoreException cause) {
        return switch (cause.reason()) {
            case REFUSED -> badInput(String.valueOf(cause.getMessage()));
            case CANNOT_WRITE -> new Failure(CANNOT_WRITE, String.valueOf(cause.getMessage()));
            case CLOSED_PIPE -> new Failure(CANNOT_WRITE, ""); // It is no news to the user.
        };
    }

    static Failure of(ListException cause) {
        return badInput(String.valueOf(cause.getMessage()));
    }

    Failure followedBy(String advice) {
        return String.valueOf(getMessage()).isEmpty() ? this : new Failure(exitStatus, getMessage() + ". " + advice);
    }

    int exitStatus() {
        return exitStatus;
    }
}
