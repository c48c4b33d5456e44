package weft.crawl.rules;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weft.crawl.Crawler;
import weft.crawl.CrawlerBuilder;
import weft.http.FetcherBuilder;
import weft.http.url.InvalidUrlException;
import weft.http.url.ListedUrl;
import weft.http.url.Url;

/**
 * What a {@link CrawlerBuilder} was told.
 *
 * @param changes the {@link Settings} that it sets
 * @param secrets the names of those that the caller has declared
 */
public record Plan(
        String database,
        List<Url> seeds,
        Map<String, List<String>> changes,
        Set<String> cleared,

        Set<String> secrets,
        boolean addSeeds,
        Refresh refresh,
        boolean retryFailed,
        boolean follow,
        int concurrencyCap,
        Duration lease,
        List<Consumer<FetcherBuilder>> network,
        Crawler.@Nullable Keeper keeper,
        Consumer<String> onNotice) {
    /** What is asked for again. */
    public enum Refresh {
        NOTHING,
        LISTS,
        ALL
    }

    /** Takes a URL as people type it. */
    public static Url seed(String text) {
        try {
            return Url.parse(ListedUrl.complete(text));
        } catch (InvalidUrlException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }
}
