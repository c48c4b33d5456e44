import org.jspecify.annotations.NullMarked;

/** A blocking HTTP fetcher: Jetty's client, running on the hub. */
@NullMarked
@SuppressWarnings("requires-automatic") // ICU names its module in the manifest only.
module weft.http {
    requires transitive weft.core;
    requires com.ibm.icu;
    requires org.eclipse.jetty.client;
    requires static org.jspecify;

    exports weft.http;
}
