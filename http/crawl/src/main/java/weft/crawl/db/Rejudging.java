package weft.crawl.db;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;
import weft.crawl.Skip;
import weft.crawl.db.LinkInserter.Referrer;
import weft.crawl.read.Link;
import weft.crawl.rules.Rules;
import weft.crawl.rules.Sites;
import weft.crawl.sql.Sql;

/** Takes up what narrower rules, or fewer sites, had left out, within one write transaction. */
final class Rejudging {
    private static final int CHUNK = 1000;
    private static final String REOPEN = Setup.REOPEN + ", answered_by = NULL, skip_site = NULL";

    private final Sql sql;
    private final Rules rules;
    private final Sql.Batch deletions;
    private final LinkInserter.Seen seen = new LinkInserter.Seen();
    private final LinkInserter inserter;

    Rejudging(Sql sql, Rules rules) {
        this.sql = sql;
        this.rules = rules;
        this.deletions = sql.batch("DELETE FROM skip WHERE id = ?");
        this.inserter = new LinkInserter(sql, rules, seen, 0);
    }

    /** Reads both tables through. */
    void everything() throws SQLException {
        String kept = "''" + (rules.obeysNofollow() ? ", 'nofollow'" : "")
                + (rules.followsRepeats() ? "" : ", 'no_new_text'");
        inChunks(
                "skip WHERE reason NOT IN (" + kept + ")",
                row -> {
                    if (!String.valueOf(judge(row)).equals(row.getString("reason"))) {
                        takeInAgain(row);
                    }
                },
                _ -> flush());
        Sql.Batch reopenings = sql.batch(REOPEN + " WHERE id = ?");
        inChunks(
                "task WHERE state = 'done' AND roles <> " + (Rules.LIST | Rules.PAGE),
                row -> {
                    Link link = Task.readLink(row);
                    boolean hasNewRole = (rules.roles(link.url(), link.kind()) & ~row.getInt("roles")) != 0;
                    if (hasNewRole && judge(row) == null) {
                        reopenings.add(row.getLong("id"));
                    }
                },
                _ -> reopenings.run());
    }

    void skipsOffSite() throws SQLException {
        inChunks("skip WHERE reason = 'off_site'", this::takeInAgain, _ -> flush());
    }

    /** Reads only the links and redirects that led to those sites, which are new. Returns whether there were any. */
    boolean whatLedTo(List<String> newSites) throws SQLException {
        if (newSites.isEmpty()) {
            return false;
        }
        List<String> names = new ArrayList<>(newSites);
        names.add(Sites.UNKNOWN);
        int found = 0;
        for (List<String> some :
                names.stream().gather(Gatherers.windowFixed(CHUNK)).toList()) {
            String among = " IN " + Sql.marks(some.size());
            found += sql.update(REOPEN + " WHERE skip_site" + among + " AND state = 'done'", some.toArray());
            int skips;
            do { // Each row leaves the index as it is taken in.
                sql.forEach(
                        "SELECT * FROM skip WHERE site" + among + " LIMIT " + CHUNK, this::takeInAgain, some.toArray());
                skips = flush();
                found += skips;
            } while (skips == CHUNK);
        }
        return found > 0;
    }

    private @Nullable Skip judge(ResultSet row) throws SQLException {
        Link link = Task.readLink(row);
        return rules.judge(link.url(), link.kind(), row.getBoolean("vouched"), row.getInt("depth"));
    }

    private void takeInAgain(ResultSet skip) throws SQLException {
        deletions.add(skip.getLong("id"));
        inserter.add(
                Task.readLink(skip),
                skip.getBoolean("vouched"),
                new Referrer(
                        skip.getString("found_on"),
                        skip.getInt("depth"),
                        skip.getBoolean("public_only"),
                        Task.Ancestry.NONE));
    }

    /** Returns how many skips were taken in again. */
    private int flush() throws SQLException {
        int deleted = deletions.run().length;
        inserter.flush();
        seen.clear(); // SQLite can give a new row the id of a deleted one, so a link may come up again.
        return deleted;
    }

    private void inChunks(String rows, Sql.RowVisitor visitor, Sql.Work<?> afterChunk) throws SQLException {
        long last = sql.number("SELECT max(id) FROM " + rows);
        for (List<Long> ids = List.of(0L); !ids.isEmpty(); ) {
            ids = sql.list(
                    "SELECT * FROM " + rows + " AND id > ? AND id <= ? ORDER BY id LIMIT " + CHUNK,
                    row -> {
                        visitor.visit(row);
                        return row.getLong("id");
                    },
                    ids.getLast(),
                    last);
            afterChunk.run(sql);
        }
    }
}
