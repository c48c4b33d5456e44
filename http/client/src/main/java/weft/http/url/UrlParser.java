package weft.http.url;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The URL Standard's parser, for the two schemes that Weft fetches. It reads its text once, left to right. */
final class UrlParser {
    /** Eight times what most servers accept. */
    static final int LONGEST = 65_536;

    private final String text;
    private final Charset queryCharset;
    private int position;

    UrlParser(String input, Charset pageCharset) throws InvalidUrlException {
        this.queryCharset = pageCharset.equals(UTF_8) || pageCharset.name().contains("UTF-") || !pageCharset.canEncode()
                ? UTF_8
                : pageCharset;
        if (input.length() > LONGEST) {
            throw tooLong();
        }
        this.text = isClean(input) ? input : cleaned(input);
    }

    private static boolean isClean(String input) {
        for (int i = 0; i < input.length(); i++) {
            if (input.charAt(i) <= '#') {
                return false;
            }
        }
        return true;
    }

    private static String cleaned(String input) {
        String cleaned = input.trim().replace("\t", "").replace("\n", "").replace("\r", "");
        int fragment = cleaned.indexOf('#');
        return fragment < 0 ? cleaned : cleaned.substring(0, fragment);
    }

    Url parse(@Nullable Url base) throws InvalidUrlException {
        String scheme = readScheme();
        boolean secure;
        if (scheme == null) {
            if (base == null) {
                throw new InvalidUrlException("Not a URL: it does not start with http:// or https://");
            }
            secure = base.secure();
        } else if (scheme.equalsIgnoreCase("https") || scheme.equalsIgnoreCase("http")) {
            secure = scheme.length() == "https".length();
        } else {
            throw new InvalidUrlException("Only http and https URLs can be fetched", true);
        }
        boolean relative = base != null && base.secure() == secure && !(isSlash(position) && isSlash(position + 1));
        Url url = base != null && relative ? readRelative(base) : readAbsolute(secure);
        if (isTooLong(url)) {
            throw tooLong();
        }
        return url;
    }

    /** As it is written out, so that it can be read again. That takes a copy, which only a long one needs. */
    private static boolean isTooLong(Url url) {
        int parts = url.host().length()
                + url.path().length()
                + (url.query() == null ? 0 : url.query().length());
        return parts > LONGEST / 2 && url.toString().length() > LONGEST;
    }

    /** The host alone, which needs no look at the path. */
    String parseHost() throws InvalidUrlException {
        String scheme = readScheme();
        if (!"http".equalsIgnoreCase(scheme) && !"https".equalsIgnoreCase(scheme)) {
            throw new InvalidUrlException("Not an http or https URL");
        }
        String authority = readAuthority();
        return hostIn(authority, colonIn(authority));
    }

    private @Nullable String readScheme() {
        if (text.startsWith("http:") || text.startsWith("https:")) {
            String usual = text.charAt(4) == ':' ? "http" : "https";
            position = usual.length() + 1;
            return usual;
        }
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == ':' && i > 0) {
                position = i + 1;
                return text.substring(0, i);
            }
            boolean letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
            if (!letter && (i == 0 || "0123456789+-.".indexOf(c) < 0)) {
                break;
            }
        }
        return null;
    }

    private Url readAbsolute(boolean secure) throws InvalidUrlException {
        String authority = readAuthority();
        int at = authority.lastIndexOf('@');
        int colon = colonIn(authority);
        String userInfo = at < 0 ? "" : userInfo(authority.substring(0, at));
        String host = hostIn(authority, colon);
        int port = port(colon < 0 ? "" : authority.substring(colon + 1), secure);
        if (isSlash(position)) {
            position++;
        }
        return new Url(secure, userInfo, host, port, readPath("/"), readQuery());
    }

    private String readAuthority() {
        while (isSlash(position)) {
            position++;
        }
        return readSegment();
    }

    /** Where the port's colon is, or -1. */
    private static int colonIn(String authority) {
        return authority.indexOf(':', Math.max(authority.lastIndexOf('@'), authority.lastIndexOf(']')) + 1);
    }

    private static String hostIn(String authority, int colon) throws InvalidUrlException {
        return Hosts.parse(authority.substring(authority.lastIndexOf('@') + 1, colon < 0 ? authority.length() : colon));
    }

    private Url readRelative(Url base) {
        String path = base.path();
        if (isSlash(position)) {
            position++;
            path = readPath("/");
        } else if (position < text.length() && text.charAt(position) != '?') {
            path = readPath(path.substring(0, path.lastIndexOf('/') + 1));
        } else if (position == text.length()) {
            return base;
        }
        return new Url(base.secure(), base.userInfo(), base.host(), base.port(), path, readQuery());
    }

    /** Reads segments onto {@code folder}, which ends in a slash, and resolves the dots among them. */
    private String readPath(String folder) {
        int end = endOfPlainPath();
        if (end >= 0) {
            int start = position;
            position = end;
            boolean hasOwnSlash = folder.length() == 1 && start > 0 && text.charAt(start - 1) == '/';
            return hasOwnSlash ? text.substring(start - 1, end) : folder.concat(text.substring(start, end));
        }
        StringBuilder path = new StringBuilder(folder);
        while (true) {
            String segment = readSegment();
            boolean last = !isSlash(position);
            int dots = dots(segment);
            if (dots == 0) {
                path.append(PercentEncoding.PATH.encode(segment)).append(last ? "" : "/");
            } else if (dots == 2 && path.length() > 1) {
                path.setLength(path.lastIndexOf("/", path.length() - 2) + 1);
            }
            if (last) {
                return path.toString();
            }
            position++;
        }
    }

    /** Where the path ends, if it stays as it is written; or else -1. */
    private int endOfPlainPath() {
        char before = '/';
        for (int i = position; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '?') {
                return i;
            }
            if (c == '\\' || !PercentEncoding.PATH.isLiteral(c) || (before == '/' && (c == '.' || c == '%'))) {
                return -1;
            }
            before = c;
        }
        return text.length();
    }

    private @Nullable String readQuery() {
        return position < text.length()
                ? PercentEncoding.QUERY.encode(text.substring(position + 1), queryCharset)
                : null;
    }

    private String readSegment() {
        int start = position;
        int end = start;
        for (char c; end < text.length() && (c = text.charAt(end)) != '/' && c != '\\' && c != '?'; ) {
            end++;
        }
        position = end;
        return text.substring(start, end);
    }

    private boolean isSlash(int index) {
        return index < text.length() && (text.charAt(index) == '/' || text.charAt(index) == '\\');
    }

    private static int dots(String segment) {
        if (!segment.startsWith(".") && !segment.startsWith("%")) {
            return 0;
        }
        return switch (segment.toLowerCase(Locale.ROOT)) {
            case ".", "%2e" -> 1;
            case "..", ".%2e", "%2e.", "%2e%2e" -> 2;
            default -> 0;
        };
    }

    private static String userInfo(String raw) {
        String[] parts = raw.split(":", 2);
        String user = PercentEncoding.USER_INFO.encode(parts[0]);
        return parts.length == 1 || parts[1].isEmpty() ? user : user + ":" + PercentEncoding.USER_INFO.encode(parts[1]);
    }

    private static int port(String digits, boolean secure) throws InvalidUrlException {
        int port = digits.isEmpty() ? Url.defaultPort(secure) : 0;
        for (int i = 0; i < digits.length(); i++) {
            int digit = digits.charAt(i) - '0';
            port = port * 10 + digit;
            if (digit < 0 || digit > 9 || port > 65_535) {
                throw new InvalidUrlException("The port is not a number from 0 to 65535");
            }
        }
        return port;
    }

    private static InvalidUrlException tooLong() {
        return new InvalidUrlException("The URL is longer than " + LONGEST + " characters");
    }
}
