package weft.examples;

/** An example was given arguments that it cannot use. */
final class UsageException extends Exception {
    private static final long serialVersionUID = 1;

    UsageException(String message) {
        super(message);
    }
}
