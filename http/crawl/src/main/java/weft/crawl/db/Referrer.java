package weft.crawl.db;

import org.jspecify.annotations.Nullable;

/**
 * What links inherit from the place where they were found.
 *
 * @param url null for the user, and for robots.txt
 * @param depth theirs: how many links lead to them from a seed, or for assets, from a page
 * @param ancestry null if the page ends a run that brings no new text
 */
record Referrer(@Nullable String url, int depth, boolean isPublic, Task.@Nullable Ancestry ancestry) {
    static final Referrer USER = new Referrer(null, 0, false, Task.Ancestry.NONE);

    Referrer atDepth(int other) {
        return new Referrer(url, other, isPublic, ancestry);
    }
}
