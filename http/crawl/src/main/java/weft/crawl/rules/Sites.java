package weft.crawl.rules;

import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weft.crawl.sql.Sql;
import weft.http.url.Url;

/** The sites that a crawl stays on. Their table only grows, so to keep up with it costs only its new rows. */
public final class Sites {
    /** Stands for the site that a redirect led to, where that was not recorded. */
    public static final String UNKNOWN = "";

    private static final Pattern WWW = Pattern.compile("^www\\.(?=[^.]+\\.[^.]|localhost\\b)");

    /** No name that can be looked up is longer, and an index must be able to hold it. */
    private static final int LONGEST_NAME = 300;

    private static final int NAMED_IN_MESSAGES = 3;

    private final Set<String> names = ConcurrentHashMap.newKeySet();
    private volatile long lastId;

    /** The host without a leading "www.", and the port unless that is the scheme's own. */
    public static String nameOf(Url url) {
        return nameOf(url.authority());
    }

    public static String nameOf(String authority) {
        String name = authority.startsWith("www.") ? WWW.matcher(authority).replaceFirst("") : authority;
        return name.substring(0, Math.min(name.length(), LONGEST_NAME));
    }

    /** Reads the sites that were committed since the last call. */
    void catchUp(Sql sql) throws SQLException {
        sql.forEach(
                "SELECT id, name FROM site WHERE id > ? ORDER BY id",
                row -> {
                    names.add(row.getString(2));
                    lastId = row.getLong(1);
                },
                lastId);
    }

    /** Returns those that are new to the database. */
    public List<String> add(Sql sql, List<String> sites) throws SQLException {
        Sql.Batch rows = sql.batch("INSERT INTO site (name) VALUES (?) ON CONFLICT (name) DO NOTHING");
        sites.forEach(rows::add);
        int[] inserted = rows.run();
        names.addAll(sites);
        return IntStream.range(0, inserted.length)
                .filter(i -> inserted[i] > 0)
                .mapToObj(sites::get)
                .toList();
    }

    public boolean contains(Url url) {
        return names.contains(nameOf(url));
    }

    public boolean isEmpty() {
        return names.isEmpty();
    }

    @Override
    public String toString() {
        return names.stream().sorted().limit(NAMED_IN_MESSAGES).collect(Collectors.joining(", "))
                + (names.size() > NAMED_IN_MESSAGES ? " and more" : "");
    }
}
