package weft.http;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;

/** A response without its body: the last one, after any redirects. */
public sealed class ResponseHead permits Response {
    private static final Pattern CHARSET = Pattern.compile("(?i);\\s*charset\\s*=\\s*[\"']?([\\w.:+-]+)");

    private final int status;
    private final HttpFields fields;
    private final Journal journal;

    ResponseHead(int status, HttpFields fields, Journal journal) {
        this.status = status;
        this.fields = fields;
        this.journal = journal;
    }

    ResponseHead(ResponseHead head) {
        this(head.status, head.fields, head.journal);
    }

    public final int status() {
        return status;
    }

    /** Whether a status is one of those that are retried, since they may be over soon. */
    public static boolean isRetryable(int status) {
        return Retries.isPassing(status);
    }

    /** The URL that answered. */
    public final String url() {
        return String.valueOf(journal.url());
    }

    /** The first header of that name, in any letter case. */
    public final Optional<String> header(String name) {
        return Optional.ofNullable(fields.get(name));
    }

    /** The headers as they arrived, so with the length and coding of the undecoded body. Names are in lower case. */
    public final Map<String, List<String>> headers() {
        return Fields.toMap(fields);
    }

    /** The charset that Content-Type names, if Java knows it. */
    public final Optional<Charset> charset() {
        return header("Content-Type")
                .flatMap(type -> CHARSET.matcher(type).results().findFirst())
                .map(name -> Charset.forName(name.group(1), null));
    }

    /** The redirects, attempts and time that the fetch took. */
    public final Trail trail() {
        return journal.trail();
    }

    @Override
    public final String toString() {
        return status + " from " + url();
    }
}
