package weft.crawl.db;

import org.jspecify.annotations.Nullable;
import weft.http.schedule.PermitSource;

/**
 * A crawler's place among those that share its database.
 *
 * @param self whose name its tasks are in
 * @param permits how they share each host; or null if there can be no other crawler
 */
public record Peers(long self, @Nullable PermitSource permits) {
    static final Peers NONE = new Peers(0, null);
}
