package weft.cli.curl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.cli.report.Failure;

/** Reads a .netrc file. Its {@code default} entry is left out, since that would send a password to every host of a list. */
public final class Netrc {
    private static final Pattern TOKEN = Pattern.compile("(?s)\"(?<quoted>(?:[^\"\\\\]|\\\\.)*+)\"|\\S++");
    private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\(.)");

    /** One user of one machine. The user is empty if the entry has only a password. */
    public record Login(String host, String user, String password) {}

    private final Path file;
    private final List<Login> logins = new ArrayList<>();
    private final Map<String, String> entry = new HashMap<>();
    private @Nullable String machine;
    private @Nullable String keywordWithoutValue;
    private boolean inMacro;
    private int lineNumber;

    private Netrc(Path file) {
        this.file = file;
    }

    /** Where curl looks for it. */
    public static Path usualPlace() {
        String named = System.getenv("NETRC");
        String home = Objects.requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
        return named == null ? Path.of(home, ".netrc") : Path.of(named);
    }

    /** In the file's order. */
    public static List<Login> read(Path file) {
        Netrc netrc = new Netrc(file);
        new String(TextFile.bytes(file), UTF_8).lines().forEach(netrc::readLine);
        netrc.endEntry();
        return netrc.logins;
    }

    private void readLine(String line) {
        lineNumber++;
        if (inMacro || line.stripLeading().startsWith("#")) {
            inMacro &= !line.isBlank();
            return;
        }
        boolean afterPassword = false;
        boolean strayWord = false;
        for (Matcher token = TOKEN.matcher(line); !inMacro && token.find(); ) {
            String word = token.group().toLowerCase(Locale.ROOT);
            // A password may start with a #.
            if (keywordWithoutValue == null ? word.startsWith("#") : word.equals("#")) {
                break;
            }
            if (keywordWithoutValue != null) {
                afterPassword = keywordWithoutValue.equals("password") && machine != null;
                readValue(keywordWithoutValue, token, line);
            } else if (!readKeyword(word) && afterPassword) {
                strayWord = !strayWord; // Another program's keyword comes with a value.
            }
        }
        if (strayWord) {
            throw refusal("has a stray word after the password. A value with a space needs quotes");
        }
    }

    /** Returns false for a word that is none, as other programs keep their own keywords in the file. */
    private boolean readKeyword(String word) {
        switch (word) {
            case "machine", "default" -> {
                endEntry();
                machine = null;
                keywordWithoutValue = word.equals("machine") ? word : null;
            }
            case "login", "user" -> keywordWithoutValue = "login";
            case "password", "passwd" -> keywordWithoutValue = "password";
            case "account", "port" -> keywordWithoutValue = word;
            case "macdef" -> inMacro = true;
            default -> {
                return false;
            }
        }
        return true;
    }

    private void readValue(String keyword, Matcher token, String line) {
        keywordWithoutValue = null;
        String quoted = token.group("quoted");
        String value = quoted == null ? token.group() : unescaped(quoted);
        if (quoted == null && value.startsWith("\"")) {
            throw refusal("opens a quote that is not closed");
        }
        // To take the next entry's first word for a value would give that entry's password to this machine.
        if (token.group().matches("(?i)machine|default")
                && line.substring(0, token.start()).isBlank()) {
            throw refusal("starts an entry, but the '" + keyword + "' before it has no value");
        }
        if (keyword.equals("machine")) {
            machine = value.toLowerCase(Locale.ROOT);
        } else if (keyword.equals("login") || keyword.equals("password")) {
            if (value.contains("\uFFFD")) {
                throw refusal("has a " + keyword + " that is not text in UTF-8");
            }
            if (entry.containsKey(keyword)) { // A further user of the same machine.
                endEntry();
            }
            entry.put(keyword, value);
        }
    }

    private void endEntry() {
        if (machine != null && !entry.isEmpty()) {
            logins.add(new Login(machine, entry.getOrDefault("login", ""), entry.getOrDefault("password", "")));
        }
        entry.clear();
    }

    private static String unescaped(String quoted) {
        return ESCAPE.matcher(quoted).replaceAll(escape -> switch (escape.group(1)) {
            case "n" -> "\n";
            case "r" -> "\r";
            case "t" -> "\t";
            default -> "$1";
        });
    }

    /** It quotes nothing, since any word may be part of a password. */
    private Failure refusal(String problem) {
        return Failure.badInput("line " + lineNumber + " of " + file + " " + problem);
    }
}
