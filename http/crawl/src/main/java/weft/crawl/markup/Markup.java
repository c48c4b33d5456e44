package weft.crawl.markup;

import java.io.IOException;

/** A document that can be gone through from start to end. */
public interface Markup {
    String HTML = "http://www.w3.org/1999/xhtml";
    String SVG = "http://www.w3.org/2000/svg";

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

    /** The namespace is empty if there is none. */
    record Name(String namespace, String local) {
        public boolean is(String inNamespace, String name) {
            return local.equals(name) && namespace.equals(inNamespace);
        }
    }

    /** XLink's attributes always have the prefix {@code xlink}. */
    interface Attributes {
        /** Empty if there is no such attribute. */
        String get(String name);

        boolean has(String name);
    }
}
