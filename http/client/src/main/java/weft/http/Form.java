package weft.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.MimeTypes;
import org.jspecify.annotations.Nullable;
import weft.http.body.ByteContent;
import weft.http.body.Content;
import weft.http.body.JoinedContent;

/**
 * A body as an HTML form sends it, with text in UTF-8. It is immutable: each method returns a longer copy.
 *
 * {@snippet :
 * Request.of("POST", url).body(Form.multipart().field("title", "Dune").file("cover", Path.of("dune.png")))
 * }
 */
public final class Form {
    private static final String UNKNOWN_TYPE = "application/octet-stream";

    /** A URL-encoded form's fields have no content. */
    private record Part(String head, @Nullable Content content) {}

    private final boolean multipart;
    private final List<Part> parts;

    private Form(boolean multipart, List<Part> parts) {
        this.multipart = multipart;
        this.parts = parts;
    }

    /** An empty form of the type {@code application/x-www-form-urlencoded}. */
    public static Form urlEncoded() {
        return new Form(false, List.of());
    }

    /** An empty form of the type {@code multipart/form-data}, which can hold files. */
    public static Form multipart() {
        return new Form(true, List.of());
    }

    public Form field(String name, String value) {
        return multipart
                ? part(name, Body.of("", value))
                : with(new Part(URLEncoder.encode(name, UTF_8) + "=" + URLEncoder.encode(value, UTF_8), null));
    }

    /** Adds a file under its own name, with the type that its extension suggests. */
    public Form file(String name, Path file) {
        String fileName = String.valueOf(file.getFileName());
        String type = Objects.requireNonNullElse(MimeTypes.DEFAULTS.getMimeByExtension(fileName), UNKNOWN_TYPE);
        return file(name, fileName, Body.of(type, file));
    }

    /** Adds any body as a file. */
    public Form file(String name, String fileName, Body body) {
        return with("name=" + quoted(name) + "; filename=" + quoted(fileName), body);
    }

    /** Adds a field that has a type of its own, such as JSON. */
    public Form part(String name, Body body) {
        return with("name=" + quoted(name), body);
    }

    Body toBody() {
        if (!multipart) {
            return Body.of(
                    "application/x-www-form-urlencoded",
                    parts.stream().map(Part::head).collect(Collectors.joining("&")));
        }
        String boundary = "weft-" + UUID.randomUUID();
        List<Content> pieces = new ArrayList<>();
        for (Part part : parts) {
            pieces.add(text("--" + boundary + "\r\n" + part.head + "\r\n"));
            pieces.add(Objects.requireNonNull(part.content));
            pieces.add(text("\r\n"));
        }
        pieces.add(text("--" + boundary + "--\r\n"));
        return new Body("multipart/form-data; boundary=" + boundary, JoinedContent.of(pieces));
    }

    private Form with(String disposition, Body body) {
        if (!multipart) {
            throw new IllegalStateException("Only Form.multipart() can hold files and typed parts");
        }
        HttpField type = body.real().type();
        String head = "Content-Disposition: form-data; " + disposition + "\r\n"
                + (type == null ? "" : "Content-Type: " + type.getValue() + "\r\n");
        return with(new Part(head, body.real().content()));
    }

    private Form with(Part part) {
        return new Form(
                multipart, Stream.concat(parts.stream(), Stream.of(part)).toList());
    }

    /** As browsers do, and a backslash too, which many servers take for an escape. */
    private static String quoted(String name) {
        return '"'
                + name.replace("\"", "%22")
                        .replace("\r", "%0D")
                        .replace("\n", "%0A")
                        .replace("\\", "%5C")
                + '"';
    }

    private static Content text(String text) {
        return new ByteContent(text.getBytes(UTF_8));
    }
}
