package weft.store.secrets;

import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Hides the secrets in a row's other cells: under a name such as "DB Password", or in {@code Server=x;Password=y}. */
final class SecretCells {
    /** Outside a URL, these mostly name ordinary data, such as a table's key. */
    private static final Set<String> VAGUE_NAMES = Set.of("key", "appid", "auth", "sig", "signature");

    private static final List<String> ENDINGS = Stream.concat(
                    QueryKeys.NAMES.stream().filter(name -> !VAGUE_NAMES.contains(name)),
                    Stream.of("passphrase", "accountkey"))
            .toList();

    private static final Pattern SETTING_NAME = Pattern.compile("(?<![^;,\\s])([\\w.-]++) *+= *+");
    private static final Pattern SETTING_VALUE = Pattern.compile("(?:\"[^\"]*+|'[^']*+|\\{[^}]*+)?[^;\r\n]*+");

    private SecretCells() {}

    static String hide(String column, String cell) {
        return !cell.isEmpty() && namesSecret(column) ? Hiding.HIDDEN : Hiding.inText(hideSettings(cell));
    }

    private static String hideSettings(String cell) {
        if (cell.indexOf('=') < 0) {
            return cell;
        }
        StringBuilder shown = new StringBuilder();
        Matcher name = SETTING_NAME.matcher(cell);
        Matcher value = SETTING_VALUE.matcher(cell);
        int copied = 0;
        for (int searched = 0; name.find(searched); searched = Math.max(name.end(), copied)) {
            if (namesSecret(name.group(1))
                    && value.region(name.end(), cell.length()).lookingAt()
                    && value.end() > value.start()) {
                shown.append(cell, copied, name.end()).append(Hiding.HIDDEN);
                copied = value.end();
            }
        }
        return shown.append(cell, copied, cell.length()).toString();
    }

    private static boolean namesSecret(String name) {
        StringBuilder letters = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            if (Character.isLetter(name.charAt(i))) {
                letters.append(Character.toLowerCase(name.charAt(i)));
            }
        }
        String word = letters.toString();
        for (String ending : ENDINGS) {
            if (word.endsWith(ending)) {
                return true;
            }
        }
        return false;
    }
}
