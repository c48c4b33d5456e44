import org.jspecify.annotations.NullMarked;

/** Reads lists of URLs, and stores what is fetched. */
@NullMarked
@SuppressWarnings("requires-automatic") // jwarc has no module descriptor.
module weft.bulk {
    requires transitive weft.http;
    requires transitive com.fasterxml.jackson.core;
    requires de.siegmar.fastcsv;
    requires java.xml;
    requires org.apache.commons.io;
    requires org.dhatim.fastexcel.reader;
    requires jwarc;
    requires static com.google.errorprone.annotations;
    requires static org.jspecify;

    exports weft.lists;
    exports weft.store;
}
