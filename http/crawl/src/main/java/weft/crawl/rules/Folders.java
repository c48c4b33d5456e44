package weft.crawl.rules;

import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;
import weft.crawl.sql.Sql;
import weft.http.url.Url;

/** The folders of the seeds, to which a crawl may be told to keep. Each is a site's name and a path that ends in a slash. */
public final class Folders {
    private final Set<String> names = new HashSet<>();

    private Folders() {}

    static Folders load(Sql sql) throws SQLException {
        Folders folders = new Folders();
        sql.forEach(
                "SELECT seed.url, coalesce(landing.url, seed.url) FROM task AS seed LEFT JOIN task AS landing ON landing.key = seed.answered_by WHERE seed.kind = 0",
                row -> folders.names.add(of(
                        Url.tryParse(row.getString(1)).orElseThrow(),
                        Url.tryParse(row.getString(2)).orElseThrow())));
        return folders;
    }

    /** Whether a seed's redirect gives it another folder. */
    public static boolean moves(Url seed, Url landing) {
        return !of(seed, landing).equals(of(seed, seed));
    }

    boolean contain(Url url) {
        String name = nameOf(url) + "/";
        for (int slash = name.indexOf('/'); slash >= 0; slash = name.indexOf('/', slash + 1)) {
            if (names.contains(name.substring(0, slash + 1))) {
                return true;
            }
        }
        return false;
    }

    /** The landing's folder, unless the seed names one itself and the landing is within that. */
    private static String of(Url seed, Url landing) {
        String name = nameOf(landing);
        if (seed.path().endsWith("/") && (name + "/").startsWith(nameOf(seed))) {
            return nameOf(seed);
        }
        // Nobody who starts at /docs, and wants no parent, means the whole site.
        return landing.path().matches("/[^/.]++") ? name + "/" : name.substring(0, name.lastIndexOf('/') + 1);
    }

    private static String nameOf(Url url) {
        return Sites.nameOf(url) + url.path().replace("%7E", "~");
    }
}
