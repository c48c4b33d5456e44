package weft.crawl;

import org.jspecify.annotations.Nullable;

/**
 * A link that is broken, or could not be tested. A URL has one for each page that links to it.
 *
 * @param status 0 if no answer came
 * @param error the code, unless the status alone is the failure
 * @param foundOn a page that links to it or loads it, or else such a sitemap or style sheet. It is null for a seed that
 *     nothing links to, and once the last link has been taken out
 * @param linkText the link's text, or an image's alt text. It is null unless {@code foundOn} is a stored page
 */
@SuppressWarnings("exports") // JSpecify is optional for users.
public record FailedUrl(
        String url,
        int status,
        @Nullable String error,
        @Nullable String message,
        @Nullable String foundOn,
        @Nullable String linkText) {}
