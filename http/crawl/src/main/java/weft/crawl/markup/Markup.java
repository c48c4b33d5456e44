package weft.crawl.markup;

import java.io.IOException;

/** A document that can be gone through from start to end. */
public interface Markup {
    String HTML = "http://www.w3.org/1999/xhtml";
    String SVG = "http://www.w3.org/2000/svg";
    String MATHML = "http://www.w3.org/1998/Math/MathML";

    void sendTo(Handler handler) throws IOException;

    /** Every element that starts also ends. */
    interface Handler {
        void start(Name name, Attributes attributes) throws IOException;

        /** A long text comes in several pieces. */
        default void text(String text) {}

        default void end(Name name) {}

        /** Whether the rest of the document is of no use. */
        default boolean isDone() {
            return false;
        }

        /** Has both go through the document in one pass, to its end. */
        default Handler and(Handler other) {
            return new Handler() {
                @Override
                public void start(Name name, Attributes attributes) throws IOException {
                    Handler.this.start(name, attributes);
                    other.start(name, attributes);
                }

                @Override
                public void text(String text) {
                    Handler.this.text(text);
                    other.text(text);
                }

                @Override
                public void end(Name name) {
                    Handler.this.end(name);
                    other.end(name);
                }
            };
        }
    }
}
