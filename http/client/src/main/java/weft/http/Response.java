package weft.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.regex.Pattern;

/** A response with its whole, decoded body. */
public final class Response extends ResponseHead {
    private static final Pattern CHARSET = Pattern.compile("(?i);\\s*charset\\s*=\\s*[\"']?([\\w.:+-]+)");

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
        Charset charset = header("Content-Type")
                .flatMap(type -> CHARSET.matcher(type).results().findFirst())
                .map(name -> Charset.forName(name.group(1), UTF_8))
                .orElse(UTF_8);
        return new String(body, charset);
    }
}
