package weft.store.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import weft.http.text.HeaderValues;
import weft.http.url.PercentEncoding;
import weft.http.url.Url;
import weft.store.io.Digests;
import weft.store.secrets.QueryKeys;

/**
 * Names a URL's file. Where the URL is tame, the name is its host and path. Any other name is made tame, and ends in a
 * tilde and a hash of the URL. No folder below the host's has a dot or a tilde, and every file has one, so the two never
 * meet. Tame names are in lower case, and so stay apart on any file system.
 */
final class FileNames {
    private static final int LONGEST_NAME = 48;
    private static final int LONGEST_HOST = 120;
    private static final int DEEPEST = 10;

    private static final Pattern WILD = Pattern.compile("[^\\p{L}\\p{N}_.-]++|^[.-]");
    private static final Pattern TAME_PATH =
            Pattern.compile("(/[a-z0-9_][a-z0-9_-]*+){0," + DEEPEST + "}?/[a-z0-9_][a-z0-9_.-]*\\.[a-z0-9]{1,8}");
    private static final Pattern EXTENSION = Pattern.compile("\\.\\p{Alnum}{1,8}$");
    private static final Pattern SUGGESTED_EXTENSION = Pattern.compile("(?i)(\\.tar)?\\.\\p{Alnum}{1,8}$");
    /** A version such as /v1.2 is none. */
    private static final Pattern SCRIPT_OR_NO_EXTENSION =
            Pattern.compile("(?i)(/[^./]*+|\\.(\\d++|php\\d?|as[hp]x?|jsp|cgi|cfm|pl|do|action|html?))$");

    private static final Pattern KNOWN_TYPE =
            Pattern.compile("(?i)\\w+/(html|json|xml|pdf|png|jpeg|gif|webp|svg|csv|css|zip|plain)\\b");

    private FileNames() {}

    /** @param disposition the response's Content-Disposition, or empty */
    static String of(Url url, String contentType, String disposition, QueryKeys keys) {
        String suggested = SCRIPT_OR_NO_EXTENSION.matcher(url.path()).find() ? extensionIn(disposition) : "";
        String host = tame(url.bareHost(), LONGEST_HOST);
        String site =
                host + (url.secure() ? "" : "~http") + (url.authority().equals(url.host()) ? "" : "~" + url.port());
        List<String> segments = List.of(keys.hideInUrl(url.path()).substring(1).split("/", -1));
        if (suggested.isEmpty()
                && host.equals(url.host())
                && url.query() == null
                && url.userInfo().isEmpty()
                && segments.stream().allMatch(segment -> segment.length() <= LONGEST_NAME)
                && TAME_PATH.matcher(url.path()).matches()) {
            return site + url.path();
        }
        StringBuilder name = new StringBuilder(site);
        segments.subList(0, Math.min(segments.size() - 1, DEEPEST)).stream()
                .filter(folder -> !folder.isEmpty())
                .forEach(folder -> name.append('/').append(tame(decode(folder).replace('.', '_'), LONGEST_NAME)));
        String last = segments.getLast().isEmpty() ? "index" : decode(segments.getLast());
        Matcher extension = EXTENSION.matcher(last);
        boolean has = extension.find() && extension.start() > 0;
        String stem = (has ? last.substring(0, extension.start()) : last)
                + (url.query() == null ? "" : decode(keys.hideInUrl("?" + url.query())));
        String own = has ? extension.group() : extensionFor(contentType);
        return name + "/" + tame(stem, LONGEST_NAME) + tagOf(url) + (suggested.isEmpty() ? own : suggested);
    }

    /** Whether an earlier copy's name, which older rules may have made, still suits the URL's body. */
    static boolean stillSuits(String name, Url url, String contentType, QueryKeys keys) {
        String plain = of(url, contentType, "", keys);
        int tag = plain.lastIndexOf(tagOf(url));
        return tag < 0 ? name.equals(plain) : name.endsWith(plain.substring(tag));
    }

    private static String tagOf(Url url) {
        return "~"
                + Digests.hex(Digests.sha256().digest(url.toString().getBytes(UTF_8)))
                        .substring(0, 12);
    }

    /** Only the extension is taken, so a server never chooses a name. */
    private static String extensionIn(String disposition) {
        return HeaderValues.fileNames(disposition)
                .flatMap(name -> SUGGESTED_EXTENSION.matcher(name).results())
                .map(extension -> extension.group().toLowerCase(Locale.ROOT))
                .findFirst()
                .orElse("");
    }

    /** The name with the start of a hash before its extension. */
    static String tagged(String name, String hash) {
        Matcher extension = EXTENSION.matcher(name);
        int at = extension.find() ? extension.start() : name.length();
        return name.substring(0, at) + "~" + hash.substring(0, 12) + name.substring(at);
    }

    private static String extensionFor(String contentType) {
        Matcher type = KNOWN_TYPE.matcher(contentType);
        return type.lookingAt() ? "." + type.group(1).toLowerCase(Locale.ROOT).replace("plain", "txt") : "";
    }

    private static String decode(String text) {
        return new String(PercentEncoding.decode(text), UTF_8);
    }

    private static String tame(String text, int longest) {
        String tame = WILD.matcher(text).replaceAll("_");
        return tame.substring(0, tame.offsetByCodePoints(0, Math.min(longest, tame.codePointCount(0, tame.length()))));
    }
}
