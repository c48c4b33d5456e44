package weft.http;

import static java.nio.charset.StandardCharsets.UTF_8;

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

    /** The body as text, in the charset that Content-Type names, or else in UTF-8. */
    public String text() {
        return new String(body, charset().orElse(UTF_8));
    }
}
