package weft.http.testing;

/** What a {@link ScriptedServer} speaks. */
public enum Transport {
    PLAIN,
    TLS,
    /** For a client that offers it. Scripts stay in the form of HTTP/1, and are put into frames. */
    HTTP2
}
