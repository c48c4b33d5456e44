package weft.crawl.markup;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Locale;

/** Reads HTML as a browser does, in one pass and with no tree. */
public final class HtmlScanner extends Scanner {
    private final HtmlNesting nesting;

    private HtmlScanner(Reader reader, Markup.Handler handler, int longestTag) {
        super(reader, handler, longestTag);
        this.nesting = new HtmlNesting(handler);
    }

    /** Of one tag's values, only {@code longestTag} characters are kept. */
    public static void scan(Reader html, Markup.Handler handler, int longestTag) throws IOException {
        try {
            new HtmlScanner(html, handler, longestTag).scan();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    @Override
    boolean startsName(int first) {
        return (first | 0x20) >= 'a' && (first | 0x20) <= 'z';
    }

    @Override
    String namespace() {
        return Markup.HTML;
    }

    @Override
    String normalize(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    @Override
    String unescape(String text, boolean inAttribute) {
        return HtmlEntities.expand(text, inAttribute);
    }

    @Override
    void startTag(Name tag, Attributes attributes, boolean selfClosing) throws IOException {
        Name opened = nesting.start(tag, attributes, selfClosing);
        if (opened == null) {
            return;
        }
        if (tag.is("pre") || tag.is("listing") || tag.is("textarea")) {
            input.skip("\n");
        }
        if (opened.is(Markup.HTML, "plaintext")) {
            textUntil(_ -> false, false);
        } else if (opened.is(Markup.HTML, "script")) {
            textUntil(new ScriptEnd(), false);
        } else if (opened.has(Trait.RAW_TEXT) || opened.has(Trait.ONLY_TEXT)) {
            String endTag = "</" + tag.local();
            textUntil(ahead -> isAtTag(endTag, ahead), opened.has(Trait.ONLY_TEXT));
        }
    }

    @Override
    void endTag(Name tag) throws IOException {
        nesting.end(tag);
    }

    @Override
    void text(String piece) throws IOException {
        nesting.text(nesting.isInOnlyText() ? piece.replace('\0', REPLACEMENT) : piece);
    }

    @Override
    void declaration() throws IOException {
        if (input.isAt("<!--")) {
            input.skip("<!"); // The dashes that open a comment can close it too.
            while (!input.skip("-->") && !input.skip("--!>") && input.peek() != Input.END) {
                input.next();
            }
        } else if (input.isAt("<!doctype")) {
            nesting.noteDoctype();
            input.skipPast(">");
        } else if (!nesting.isInForeignContent() || !cdata()) {
            input.skipPast(">");
        }
    }

    @Override
    void endDocument() throws IOException {
        nesting.endDocument();
    }

    private boolean isAtTag(String start, int ahead) throws IOException {
        int after = input.isAt(start, ahead) ? input.peek(ahead + start.length()) : Input.END;
        return after == '/' || AFTER_WORD.has(after);
    }

    /** Old scripts lie in a comment, and write scripts of their own. Those have their own end tags. */
    private final class ScriptEnd implements TextEnd {
        private boolean inComment;
        private boolean inWrittenScript;

        @Override
        public boolean isAt(int ahead) throws IOException {
            noteTextBefore(ahead);
            if (isAtTag("</script", ahead)) {
                boolean ends = !inWrittenScript;
                inWrittenScript = false;
                return ends;
            }
            inWrittenScript |= inComment && isAtTag("<script", ahead);
            inComment |= input.isAt("<!--", ahead);
            return false;
        }

        /** Looks back as far as the last angle bracket. */
        @Override
        public void noteTextBefore(int ahead) throws IOException {
            for (int back = ahead - 1; inComment && back >= 0 && input.peek(back) != '<'; back--) {
                if (input.isAt("-->", back)) {
                    inComment = false;
                    inWrittenScript = false;
                }
            }
        }
    }
}
