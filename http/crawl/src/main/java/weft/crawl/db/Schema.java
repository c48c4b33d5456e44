package weft.crawl.db;

import java.sql.SQLException;
import weft.crawl.CrawlException;
import weft.crawl.sql.Sql;

/**
 * The tables. docs/crawl-database.md explains them. A new database is made as version 1 and then migrated, so that it
 * cannot differ from an old one. Any change needs a new version, and a {@link Migration}.
 */
public final class Schema {
    public static final int VERSION = 3;

    /** A database's names for a row's number, a 64-bit key and a string of bytes. */
    record Types(String serial, String number, String bytes) {
        void execute(Sql sql, String script) throws SQLException {
            String statements =
                    script.replace("$SERIAL", serial).replace("$NUMBER", number).replace("$BYTES", bytes);
            for (String statement : statements.split(";", -1)) {
                sql.execute(statement);
            }
        }
    }

    private static final String VERSION_1 = """
        CREATE TABLE crawl (revision bigint NOT NULL, pages bigint NOT NULL);
        INSERT INTO crawl VALUES (0, 0);
        CREATE TABLE rule (name text NOT NULL, value text NOT NULL);
        CREATE TABLE task (
            id $SERIAL,
            key $BYTES NOT NULL UNIQUE,
            url text NOT NULL,
            host text NOT NULL,
            kind integer NOT NULL,
            depth integer NOT NULL,
            public_only boolean NOT NULL,
            parent_words bigint NOT NULL DEFAULT 0,
            alike_ancestors integer NOT NULL DEFAULT 0,
            parent_repeats boolean NOT NULL DEFAULT false,
            state text NOT NULL DEFAULT 'new',
            owner bigint,
            round integer NOT NULL DEFAULT 0,
            roles integer NOT NULL DEFAULT 0,
            status integer,
            error text,
            message text,
            skip text,
            answered_by $BYTES,
            etag text,
            last_modified text,
            changed_at bigint NOT NULL DEFAULT 0,
            finished_at bigint);
        CREATE INDEX task_new ON task (host, depth, id) WHERE state = 'new';
        CREATE INDEX task_revisit ON task (host, depth, id) WHERE state = 'new' AND roles <> 0;
        CREATE INDEX task_working ON task (owner) WHERE state = 'working';
        CREATE INDEX task_seed ON task (id) WHERE kind = 0;
        CREATE TABLE skip (
            id $SERIAL,
            key $BYTES NOT NULL UNIQUE,
            url text NOT NULL,
            reason text NOT NULL,
            kind integer NOT NULL,
            depth integer NOT NULL,
            public_only boolean NOT NULL);
        CREATE TABLE page (
            id $SERIAL,
            key $BYTES NOT NULL UNIQUE,
            url text NOT NULL,
            status integer NOT NULL,
            depth integer NOT NULL,
            fetched_at bigint NOT NULL,
            content_type text NOT NULL,
            charset text NOT NULL,
            file text,
            title text NOT NULL,
            text text NOT NULL,
            raw $BYTES NOT NULL);
        CREATE TABLE fingerprint (hash $NUMBER PRIMARY KEY, pages integer NOT NULL)
        """;

    private Schema() {}

    static void create(Sql sql, Types types) throws SQLException {
        types.execute(sql, VERSION_1);
        Migration.from(1, sql, types);
    }

    static int check(long version, Object database) {
        if (version > VERSION) {
            throw CrawlException.refused(database + " was written by a newer Weft: its format is version " + version
                    + ", and this Weft knows version " + VERSION);
        } else if (version < 1) {
            throw foreign(database);
        }
        return (int) version;
    }

    static CrawlException foreign(Object database) {
        return CrawlException.refused(database + " is not a Weft crawl database");
    }

    static CrawlException inUseByOlderWeft(Object database) {
        return CrawlException.refused("an older Weft is crawling " + database
                + ". Stop it first, since this one has to convert the database to version " + VERSION);
    }
}
