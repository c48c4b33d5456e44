package weft.http;

import weft.http.text.BodyText;
import weft.http.text.MediaType;

/** A response with its whole, decoded body. */
public final class Response extends ResponseHead {
    private final byte[] body;

    Response(ResponseHead head, byte[] body) {
        super(head);
        this.body = body;
    }

    /** The body itself, not a copy. */
    public byte[] bytes() {
        return body;
    }

    /**
     * The body as text, decoded as a browser does: by its byte order mark, its Content-Type, or its meta element or XML
     * declaration. Without any of them it is UTF-8 if it can be, and otherwise windows-1252. JSON and XML are UTF-8.
     */
    public String text() {
        return BodyText.of(MediaType.of(headers(), body), body).decode(body);
    }
}
