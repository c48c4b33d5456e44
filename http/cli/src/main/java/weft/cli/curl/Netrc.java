package weft.cli.curl;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import weft.cli.report.Failure;

/** Reads a .netrc file. Its {@code default} entry is left out, since that would send a password to every host of a list. */
public final class Netrc {
    private static final Pattern TOKEN = Pattern.compile("\"((?:[^\"\\\\]|\\\\.)*+)\"|\\S++");
    private static final Pattern COMMENT_OR_MACRO =
            Pattern.compile("(?m)^\\h*+#.*+|\\h#\\h.*+|(?<!\\S)macdef\\h.*+(?:\\R.++)*+");

    /** One machine's entry. */
    public record Login(String host, String user, String password) {}

    private Netrc() {}

    /** Where curl looks for it. */
    public static Path usualPlace() {
        String named = System.getenv("NETRC");
        String home = Objects.requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
        return named == null ? Path.of(home, ".netrc") : Path.of(named);
    }

    /** Of several entries for one host, only the first. */
    public static List<Login> read(Path file) {
        Iterator<String> tokens = TOKEN.matcher(
                        COMMENT_OR_MACRO.matcher(TextFile.read(file)).replaceAll(""))
                .results()
                .map(Netrc::unquoted)
                .iterator();
        Map<String, Map<String, String>> byHost = new LinkedHashMap<>();
        Map<String, String> entry = new HashMap<>();
        while (tokens.hasNext()) {
            String keyword = tokens.next().toLowerCase(Locale.ROOT);
            if (!keyword.matches("default|machine|login|user|password|account|port")
                    || (!keyword.equals("default") && !tokens.hasNext())) {
                throw Failure.badInput(
                        file
                                + " does not have the form 'machine HOST login USER password PASSWORD'. A value with a space needs quotes");
            }
            switch (keyword) {
                case "default" -> entry = new HashMap<>();
                case "machine" -> {
                    entry = new HashMap<>();
                    byHost.putIfAbsent(tokens.next().toLowerCase(Locale.ROOT), entry);
                }
                default -> entry.put(keyword.equals("user") ? "login" : keyword, tokens.next());
            }
        }
        return byHost.entrySet().stream()
                .filter(each -> !each.getValue().isEmpty())
                .map(each -> new Login(
                        each.getKey(),
                        each.getValue().getOrDefault("login", ""),
                        each.getValue().getOrDefault("password", "")))
                .toList();
    }

    private static String unquoted(MatchResult token) {
        return token.group(1) == null ? token.group() : token.group(1).replaceAll("\\\\(.)", "$1");
    }
}
