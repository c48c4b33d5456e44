package weft.crawl;

import org.jspecify.annotations.Nullable;

/**
 * A URL that a crawl could not fetch.
 *
 * @param status 0 if no answer came
 * @param error the code, unless the status alone is the failure
 * @param foundOn a page that links to it or loads it, or else such a sitemap or style sheet. It is null for a seed that
 *     nothing links to, and once the last link has been taken out
 */
@SuppressWarnings("exports") // JSpecify is optional for users.
public record FailedUrl(
        String url,
        int status,
        @Nullable String error,
        @Nullable String message,
        @Nullable String foundOn) {}
