package weft.crawl.db;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import weft.crawl.Crawler;
import weft.crawl.read.Link;
import weft.crawl.read.UrlKey;
import weft.http.url.Url;

/**
 * A URL that this crawler has taken.
 *
 * @param round goes up whenever the task ends or is reopened, so that of two who have it only one can commit
 * @param publicOnly whether a public server pointed to it
 * @param vouched whether it may be on any host, since the user, a robots.txt or a sitemap index has named it
 * @param needed whether a page loads it, or it is a file to store or a link to test
 * @param visited whether an earlier round read it
 * @param file its copy, if it is a file that has been stored
 * @param foundOn the URL of what first led to it
 */
public record Task(
        long id,
        int round,
        Link link,
        int depth,
        boolean publicOnly,
        boolean vouched,
        boolean needed,
        boolean visited,
        Ancestry ancestry,
        @Nullable Validators validators,
        Crawler.@Nullable Copy file,
        @Nullable String foundOn) {
    static final String COLUMNS =
            "id, round, url, key, kind, depth, public_only, vouched, needed, file, sha256, roles, parent_words, alike_ancestors, parent_repeats, answered_by, etag, last_modified, found_on";

    /**
     * The run of pages that led to a task.
     *
     * @param alike how many in a row, up to the parent, had the parent's words
     */
    record Ancestry(long parentWords, int alike, boolean parentRepeats) {
        static final Ancestry NONE = new Ancestry(0, 0, false);
    }

    /** What makes a request conditional. They hold only for the URL that gave them, which a redirect may lead to. */
    public record Validators(
            UrlKey answeredBy,
            @Nullable String etag,
            @Nullable String lastModified) {}

    static Task read(ResultSet row) throws SQLException {
        String file = row.getString("file");
        byte[] answeredBy = row.getBytes("answered_by");
        return new Task(
                row.getLong("id"),
                row.getInt("round"),
                readLink(row),
                row.getInt("depth"),
                row.getBoolean("public_only"),
                row.getBoolean("vouched"),
                row.getBoolean("needed"),
                row.getInt("roles") != 0,
                new Ancestry(
                        row.getLong("parent_words"), row.getInt("alike_ancestors"), row.getBoolean("parent_repeats")),
                answeredBy == null
                        ? null
                        : new Validators(UrlKey.of(answeredBy), row.getString("etag"), row.getString("last_modified")),
                file == null ? null : new Crawler.Copy(file, row.getString("sha256")),
                row.getString("found_on"));
    }

    /** From a task's row, or a skip's. */
    static Link readLink(ResultSet row) throws SQLException {
        String text = row.getString("url");
        Url url = Url.tryParse(text).orElseThrow(() -> new SQLException("a row has no valid URL"));
        return new Link(url, UrlKey.of(row.getBytes("key")), Link.Kind.ofRank(row.getInt("kind")), false, 0);
    }

    public Url url() {
        return link.url();
    }

    public Link.Kind kind() {
        return link.kind();
    }
}
