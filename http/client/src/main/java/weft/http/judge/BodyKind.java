package weft.http.judge;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.regex.Pattern;

/** What a body is, going by its start. */
public enum BodyKind {
    NOTHING,
    /** No web page, and otherwise unknown. */
    FILE,
    TEXT,
    JSON,
    BINARY,
    PAGE,
    PAGE_WITH_PASSWORD_FIELD;

    /** An error message is shorter than this. */
    static final int SHORT = 2048;

    private static final Pattern BEGINS_AS_HTML = Pattern.compile(
            "(?is)[\u00EF\u00BB\u00BF\u00FE\u00FF]*+(?:\\s++|<\\?xml[^>]*+>|<!--.*?-->){0,20}+<(!doctype\\s+html|html|head|body|meta|title|script|style|link|form|input|div|center|table|span|font|h[1-3]|pre|br|[abp])[\\s>/]");
    private static final Pattern HOLDS_A_PAGE = Pattern.compile("(?i)<(html|body|form)[\\s>]");
    private static final Pattern END_TAG = Pattern.compile("(?i)</([abp]|div|span|h[1-3])>");
    private static final Pattern TAG = Pattern.compile("(?i)</?[a-z][^<>]{0,200}>");
    private static final Pattern CONTROL = Pattern.compile("[\\x00-\\x08\\x0E-\\x1A]");
    private static final Pattern BEGINS_AS_JSON = Pattern.compile("\\s*+\\{\\s*+\"");

    /** A copy whose name or type says HTML is a page if it has any tag, or if it is a few words under no file's name. */
    public static BodyKind ofCopy(byte[] start, String name, String type) {
        BodyKind kind = of(start, false);
        boolean isPage = kind == TEXT
                && (name + type).contains("htm")
                && (TAG.matcher(textOf(start)).find() || (start.length < SHORT && !Expectation.namesFile(name)));
        return isPage ? ofPage(start) : kind;
    }

    public static BodyKind ofPage(byte[] start) {
        return SignIn.hasPasswordField(textOf(start)) ? PAGE_WITH_PASSWORD_FIELD : PAGE;
    }

    /** Many servers call everything HTML, so that only lowers the bar. */
    static BodyKind of(byte[] start, boolean calledHtml) {
        if (start.length == 0) {
            return NOTHING;
        }
        String text = textOf(start);
        if (BEGINS_AS_HTML.matcher(text).lookingAt()) {
            return ofPage(start);
        }
        if (CONTROL.matcher(text).find()) {
            return BINARY;
        }
        if (BEGINS_AS_JSON.matcher(text).lookingAt()) {
            return JSON;
        }
        boolean hasMarkup = calledHtml
                && (HOLDS_A_PAGE.matcher(text).find()
                        || (start.length < SHORT && END_TAG.matcher(text).find()));
        return hasMarkup ? ofPage(start) : TEXT;
    }

    /** Only its ASCII is of use. That is the same in UTF-16, once the zeros are gone. */
    static String textOf(byte[] start) {
        String text = new String(start, ISO_8859_1);
        return text.startsWith("\u00FF\u00FE") || text.startsWith("\u00FE\u00FF") ? text.replace("\0", "") : text;
    }

    public boolean isPage() {
        return this == PAGE || this == PAGE_WITH_PASSWORD_FIELD;
    }

    public boolean isFile() {
        return this != NOTHING && !isPage();
    }
}
