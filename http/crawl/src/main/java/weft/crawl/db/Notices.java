package weft.crawl.db;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.function.Consumer;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;
import weft.Weft;
import weft.crawl.sql.PostgresAddress;
import weft.crawl.sql.PostgresSession;
import weft.crawl.sql.Sql;

/** LISTEN and NOTIFY. Each schema has a channel, and a notice is its sender, its subject and a host. */
final class Notices {
    static final String TASKS = "tasks";
    static final String TURNS = "turns";

    private static final String CHANNEL = "'weft_' || md5(current_schema())";
    private static final int MOST_HOSTS = 100;

    /** After so long a silence, the connection is tested. */
    private static final int SILENCE_MILLIS = 60_000;

    private Notices() {}

    static void send(Sql sql, long sender, String subject, Set<String> hosts) throws SQLException {
        for (String host : hosts.size() > MOST_HOSTS ? Set.of(Database.ANY_HOST) : hosts) {
            sql.list("SELECT pg_notify(" + CHANNEL + ", ?)", _ -> true, sender + " " + subject + " " + host);
        }
    }

    /** Runs until it is killed. */
    static void listen(PostgresAddress address, long self, Consumer<String> onTasks, Consumer<String> onTurns) {
        String listen = "DO $$ BEGIN EXECUTE 'LISTEN ' || " + CHANNEL + "; END $$";
        while (true) {
            try (PostgresSession session = new PostgresSession(address, listen).reconnecting(() -> {})) {
                session.use(_ -> true);
                // Notices may have been missed while nobody listened.
                onTasks.accept(Database.ANY_HOST);
                onTurns.accept(Database.ANY_HOST);
                session.use(connection -> relay(connection, self + " ", onTasks, onTurns));
            }
            Weft.sleep(Duration.ofMillis(100));
        }
    }

    /** Returns when the connection is lost. */
    private static boolean relay(
            Connection connection, String own, Consumer<String> onTasks, Consumer<String> onTurns) {
        try {
            PGNotification[] notices;
            do {
                notices = connection.unwrap(PGConnection.class).getNotifications(SILENCE_MILLIS);
                for (PGNotification notice : notices) {
                    String[] words = notice.getParameter().split(" ", 3);
                    if (words.length == 3 && !notice.getParameter().startsWith(own)) {
                        (words[1].equals(TURNS) ? onTurns : onTasks).accept(words[2]);
                    }
                }
            } while (notices.length > 0 || connection.isValid(10));
        } catch (SQLException _) {
            // The caller connects again.
        }
        return false;
    }
}
