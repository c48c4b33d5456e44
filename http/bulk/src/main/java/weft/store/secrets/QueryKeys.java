package weft.store.secrets;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Hides the values of parameters such as {@code api_key}, in a query, a fragment, or a URL that is escaped within another.
 * It makes one pass, since the text may be a server's.
 */
public final class QueryKeys {
    /** In lower case and without punctuation. docs/fetch.md lists them. */
    static final Set<String> NAMES = Set.of("""
            key apikey xapikey appkey appid accesskey accesskeyid awsaccesskeyid authkey privatekey secretkey subscriptionkey
            token accesstoken apitoken authtoken idtoken oauthtoken privatetoken refreshtoken securitytoken sessiontoken
            auth authorization jwt secret apisecret appsecret clientsecret password passwd pwd
            sessionid jsessionid phpsessid sig signature hmac oauthsignature
            xamzcredential xamzsecuritytoken xamzsignature xgoogcredential xgoogsignature
            """.split("\\s+"));

    public static final QueryKeys USUAL = new QueryKeys(NAMES);

    private final Set<String> names;
    private final int longestName;

    private QueryKeys(Set<String> names) {
        this.names = names;
        this.longestName = names.stream().mapToInt(String::length).max().orElseThrow();
    }

    /** These, and the user's own. */
    public QueryKeys and(List<String> more) {
        Stream<String> plain =
                more.stream().map(name -> name.toLowerCase(Locale.ROOT).replaceAll("[-_.]", ""));
        return new QueryKeys(Stream.concat(names.stream(), plain).collect(Collectors.toUnmodifiableSet()));
    }

    /** For a text that is one URL, whose values may hold spaces and quotes. */
    public String hideInUrl(String url) {
        return hide(url, "");
    }

    /** What {@link #hideInUrl} hides, in order. */
    List<String> valuesInUrl(String url) {
        Scan scan = new Scan(url, "");
        var _ = scan.scan();
        return scan.hidden;
    }

    public String hideInText(String text) {
        return hide(text, " \t\r\n\"<>");
    }

    private String hide(String text, String urlEnds) {
        return text.indexOf('=') < 0 && text.indexOf('%') < 0 ? text : new Scan(text, urlEnds).scan();
    }

    private final class Scan {
        private final String text;
        private final String urlEnds;
        private final StringBuilder shown = new StringBuilder();
        private final List<String> hidden = new ArrayList<>();
        private int copied;

        Scan(String text, String urlEnds) {
            this.text = text;
            this.urlEnds = urlEnds;
        }

        String scan() {
            boolean inUrl = false;
            for (int index = 0; index < text.length(); ) {
                Symbol symbol = symbolAt(index);
                inUrl |= symbol.isOneOf("/?#");
                if (inUrl && symbol.isOneOf("?&;#[")) {
                    index = parameter(symbol.end());
                } else if (symbol.value() == ':' && symbol.depth() > 0) {
                    index = escapedUserInfo(symbol.end());
                } else {
                    index = symbol.end();
                }
            }
            return copied == 0
                    ? text
                    : shown.append(text, copied, text.length()).toString();
        }

        /** Returns where to go on. */
        private int parameter(int start) {
            StringBuilder name = new StringBuilder();
            int index = start;
            while (index < text.length() && name.length() <= longestName) {
                Symbol symbol = symbolAt(index);
                if (symbol.value() == '=' && names.contains(name.toString())) {
                    return blot(symbol.end(), endOfValue(symbol));
                }
                if (Character.isLetterOrDigit(symbol.value())) {
                    name.append(Character.toLowerCase(symbol.value()));
                } else if (!symbol.isOneOf("-_.]\t\r\n")
                        && !(symbol.value() == '[' && names.contains(name.toString()))) {
                    break;
                }
                index = symbol.end();
            }
            return index;
        }

        /** An ampersand that is escaped more often than the equals sign is part of the value. */
        private int endOfValue(Symbol equalsSign) {
            int index = equalsSign.end();
            while (index < text.length()) {
                Symbol symbol = symbolAt(index);
                if ((symbol.isOneOf("&#") && symbol.depth() <= equalsSign.depth()) || endsUrl(symbol)) {
                    break;
                }
                index = symbol.end();
            }
            return index;
        }

        /** The password in {@code ?next=https%3A%2F%2Fuser%3Apassword%40host}. Returns where to go on. */
        private int escapedUserInfo(int afterColon) {
            int start = afterColon;
            for (int slashes = 0; slashes < 2; slashes++) {
                if (start == text.length() || symbolAt(start).value() != '/') {
                    return afterColon;
                }
                start = symbolAt(start).end();
            }
            int depth = symbolAt(afterColon).depth();
            int at = start;
            for (int index = start; index < text.length(); ) {
                Symbol symbol = symbolAt(index);
                if ((symbol.isOneOf("/?#&") && symbol.depth() <= depth) || endsUrl(symbol)) {
                    break;
                }
                if (symbol.value() == '/'
                        && symbol.end() < text.length()
                        && symbolAt(symbol.end()).value() == '/') {
                    break; // Another URL starts, which gets a pass of its own.
                }
                at = symbol.value() == '@' ? index : at;
                index = symbol.end();
            }
            return blot(start, at);
        }

        private boolean endsUrl(Symbol symbol) {
            return symbol.depth() == 0 && symbol.isOneOf(urlEnds);
        }

        private int blot(int start, int end) {
            if (start < end) {
                shown.append(text, copied, start).append(Hiding.HIDDEN);
                hidden.add(text.substring(start, end));
                copied = end;
            }
            return end;
        }

        private Symbol symbolAt(int index) {
            return Symbol.at(text, index);
        }
    }
}
