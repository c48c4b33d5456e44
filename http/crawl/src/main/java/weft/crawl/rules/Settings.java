package weft.crawl.rules;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weft.crawl.sql.Sql;

/** What the database keeps from run to run. Each name is that of the command's option, and has one or more values. */
public record Settings(Map<String, List<String>> values) {
    public static final String DEPTH = "depth";
    public static final String MAX_PAGES = "max-pages";
    public static final String INCLUDE = "include";
    public static final String EXCLUDE = "exclude";
    public static final String LIST_PATTERN = "list-pattern";
    public static final String PAGE_PATTERN = "page-pattern";
    public static final String FOLLOW_REPEATS = "follow-repeats";
    public static final String NO_PARENT = "no-parent";
    public static final String IGNORE_NOINDEX = "ignore-noindex";
    public static final String IGNORE_NOFOLLOW = "ignore-nofollow";
    public static final String ASSETS = "assets";
    public static final String CHECK_LINKS = "check-links";
    public static final String CHECK_ANCHORS = "check-anchors";
    public static final String FILES = "files";
    public static final String CONCURRENCY = "concurrency";
    public static final String PER_HOST = "per-host";
    public static final String DELAY = "delay";
    public static final String MAX_PAGE_SIZE = "max-filesize";
    public static final String NO_COOKIES = "no-cookies";
    public static final String FOLDER = "dir";

    /** Which secrets were given. Never what they were. */
    public static final String SECRETS = "secrets";

    /** Who got the secret headers in the last run, as header hosts. */
    public static final String SECRET_HOSTS = "secret-hosts";

    /** Those that {@link Rules} are made of. */
    public static final Set<String> OF_RULES = Set.of(
            DEPTH,
            MAX_PAGES,
            INCLUDE,
            EXCLUDE,
            LIST_PATTERN,
            PAGE_PATTERN,
            FOLLOW_REPEATS,
            NO_PARENT,
            IGNORE_NOINDEX,
            IGNORE_NOFOLLOW,
            ASSETS,
            CHECK_LINKS,
            CHECK_ANCHORS,
            FILES);

    /** Those that only say how fast it goes. */
    public static final Set<String> OF_PACE = Set.of(CONCURRENCY, PER_HOST, DELAY);

    /** Those that the crawler itself acts on. Any other is its caller's. */
    public static boolean isBuiltIn(String name) {
        return OF_RULES.contains(name)
                || Set.of(CONCURRENCY, PER_HOST, DELAY, MAX_PAGE_SIZE, NO_COOKIES, FOLDER, SECRETS, SECRET_HOSTS)
                        .contains(name);
    }

    public Settings {
        values = values.entrySet().stream()
                .filter(setting -> !setting.getValue().isEmpty())
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, setting -> List.copyOf(setting.getValue())));
    }

    public static Settings load(Sql sql) throws SQLException {
        Map<String, List<String>> values = new HashMap<>();
        sql.forEach(
                "SELECT name, value FROM setting ORDER BY id",
                row -> values.computeIfAbsent(row.getString(1), _ -> new ArrayList<>())
                        .add(row.getString(2)));
        return new Settings(values);
    }

    public void save(Sql sql) throws SQLException {
        Sql.Batch rows = sql.batch("INSERT INTO setting (name, value) VALUES (?, ?)");
        values.forEach((name, list) -> list.forEach(value -> rows.add(name, value)));
        sql.update("DELETE FROM setting");
        rows.run();
    }

    /** A change without values clears its setting. */
    public Settings with(Map<String, List<String>> changes) {
        Map<String, List<String>> changed = new HashMap<>(values);
        changed.putAll(changes);
        return new Settings(changed);
    }

    /** Like {@link #with}, but excludes add up: to drop one unasked could fetch a link such as /logout. */
    public Settings changedBy(Map<String, List<String>> changes) {
        List<String> excludes = Stream.concat(get(EXCLUDE).stream(), changes.getOrDefault(EXCLUDE, List.of()).stream())
                .distinct()
                .toList();
        return with(changes).with(Map.of(EXCLUDE, excludes));
    }

    public List<String> get(String name) {
        return values.getOrDefault(name, List.of());
    }

    public boolean has(String name) {
        return values.containsKey(name);
    }

    /** To check anchors is to check links too. */
    public boolean checksLinks() {
        return has(CHECK_LINKS) || has(CHECK_ANCHORS);
    }

    long number(String name, long otherwise) {
        return get(name).stream().mapToLong(Long::parseLong).findFirst().orElse(otherwise);
    }

    public int concurrency() {
        return (int) number(CONCURRENCY, 64);
    }

    public int perHost() {
        return (int) number(PER_HOST, 2);
    }

    public int maxPageSize() {
        return (int) number(MAX_PAGE_SIZE, 16 << 20);
    }

    public Duration delay() {
        BigDecimal seconds = new BigDecimal(get(DELAY).stream().findFirst().orElse("1"));
        return Duration.ofNanos(seconds.movePointRight(9).longValue());
    }

    public static String inSeconds(Duration time) {
        return BigDecimal.valueOf(time.toNanos(), 9).stripTrailingZeros().toPlainString();
    }

    /** In alphabetical order. The order of a setting's values makes no difference. */
    public Set<String> namesThatDifferFrom(Settings other) {
        Set<String> names = new TreeSet<>(values.keySet());
        names.addAll(other.values.keySet());
        names.removeIf(name -> Set.copyOf(get(name)).equals(Set.copyOf(other.get(name))));
        return names;
    }

    public String describeChange(String name, Settings earlier) {
        String label = name.equals(SECRETS) ? "the secrets that runs need" : "the setting '" + name + "'";
        if (earlier.get(name).isEmpty()) {
            return "set " + label + " to " + quoted(name);
        }
        return get(name).isEmpty()
                ? "cleared " + label + " (" + earlier.quoted(name) + ")"
                : "changed " + label + " from " + earlier.quoted(name) + " to " + quoted(name);
    }

    private String quoted(String name) {
        return get(name).stream().collect(Collectors.joining("', '", "'", "'"));
    }
}
