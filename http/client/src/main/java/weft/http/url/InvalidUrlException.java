package weft.http.url;

/** Text that is no http or https URL. The message never repeats the text, which may hold a password. */
public final class InvalidUrlException extends Exception {
    private static final long serialVersionUID = 1;

    private final boolean otherScheme;

    InvalidUrlException(String reason) {
        this(reason, false);
    }

    InvalidUrlException(String reason, boolean otherScheme) {
        super(reason);
        this.otherScheme = otherScheme;
    }

    /** Whether the text names a scheme other than http and https. */
    public boolean hasOtherScheme() {
        return otherScheme;
    }
}
