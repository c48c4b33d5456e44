package weft.store;

import java.util.Locale;

/** What a refresh has found of a row, beside the run before. {@link #toString} gives the word that its record has. */
public enum Change {
    /** It had no record, or no body. */
    NEW,
    CHANGED,
    SAME,
    /** It had a body, and now answers 404 or 410. */
    GONE;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
