package weft.crawl;

import java.util.Locale;

/**
 * A page that the last refresh has found to be new, changed or gone.
 *
 * @param page of one that has gone, the last copy
 */
public record ChangedPage(Change change, Page page) {
    /** {@link #toString} gives the name that databases hold. */
    public enum Change {
        /** It was not stored before, or had gone. */
        NEW,
        /** Its title, text, images or links differ. */
        CHANGED,
        GONE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
