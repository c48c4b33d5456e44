package weft.http.judge;

/** What was stored for a URL before. */
public enum Earlier {
    NOTHING,
    /** Something that is no web page. */
    FILE,
    PAGE,
    PAGE_WITH_PASSWORD_FIELD;

    /**
     * From the start of a copy.
     *
     * @param label its type or its name. A copy that this calls HTML is a page if it has any tag
     */
    public static Earlier of(byte[] start, String label) {
        if (start.length == 0) {
            return NOTHING;
        }
        String text = Expectation.textOf(start);
        return Expectation.isMarkup(text) || (label.contains("htm") && text.contains("</")) ? ofPage(start) : FILE;
    }

    public static Earlier ofPage(byte[] start) {
        return SignIn.hasPasswordField(Expectation.textOf(start)) ? PAGE_WITH_PASSWORD_FIELD : PAGE;
    }
}
