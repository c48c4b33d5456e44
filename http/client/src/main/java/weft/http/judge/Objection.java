package weft.http.judge;

import java.util.Locale;

/** Why a response with a 2xx status must not be taken for the thing that was asked for. */
public record Objection(Kind kind, String message) {
    /** {@link #toString} gives the error's code in a record. */
    public enum Kind {
        SIGN_IN,
        /** The server has promised the content for later, or wants a robot challenge solved first. */
        NOT_READY,
        /** A web page or nothing at all, in place of a file. */
        WRONG_CONTENT;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
