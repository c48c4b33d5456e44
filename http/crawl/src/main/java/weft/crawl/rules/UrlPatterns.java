package weft.crawl.rules;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.regex.Pattern;

/** Regular expressions, any of which may be found in a URL. */
final class UrlPatterns {
    /** Only the part that is used takes memory. */
    private static final long DEEP_STACK_BYTES = 128 << 20;

    private static final Executor ON_DEEP_STACK =
            work -> Thread.ofPlatform().daemon().stackSize(DEEP_STACK_BYTES).start(work);

    private enum Search {
        FOUND,
        NOT_FOUND,
        OVERFLOWED
    }

    private final List<Pattern> patterns;

    UrlPatterns(List<String> expressions) {
        this(expressions, 0);
    }

    UrlPatterns(List<String> expressions, int flags) {
        this.patterns = expressions.stream()
                .map(expression -> Pattern.compile(expression, flags))
                .toList();
    }

    /** Whether there are none, or one surely matches. */
    boolean admit(String url) {
        return patterns.isEmpty() || patterns.stream().anyMatch(pattern -> search(pattern, url) == Search.FOUND);
    }

    /** Whether one matches, or cannot be shown not to. */
    boolean bar(String url) {
        return !patterns.isEmpty() && patterns.stream().anyMatch(pattern -> search(pattern, url) != Search.NOT_FOUND);
    }

    /** A pattern such as (a|b)* recurses for each character, so a long URL can need more than an ordinary stack. */
    private static Search search(Pattern pattern, String url) {
        Search search = searchOnThisStack(pattern, url);
        return search == Search.OVERFLOWED
                ? CompletableFuture.supplyAsync(() -> searchOnThisStack(pattern, url), ON_DEEP_STACK)
                        .join()
                : search;
    }

    private static Search searchOnThisStack(Pattern pattern, String url) {
        try {
            return pattern.matcher(url).find() ? Search.FOUND : Search.NOT_FOUND;
        } catch (StackOverflowError _) {
            return Search.OVERFLOWED;
        }
    }
}
