package weft.http.jetty;

import java.net.URI;
import java.nio.ByteBuffer;
import org.eclipse.jetty.client.ByteBufferRequestContent;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.transport.HttpConversation;
import org.eclipse.jetty.client.transport.HttpRequest;
import org.eclipse.jetty.http.HttpField;
import org.jspecify.annotations.Nullable;
import weft.http.url.Url;

/** A request whose target goes out as it is. Jetty's own passes it through {@link URI}, which is stricter than the web. */
final class VerbatimRequest extends HttpRequest {
    /** The getters below stand in for every part of this. */
    private static final URI UNUSED = URI.create("http://localhost");

    private final Url url;

    VerbatimRequest(HttpClient client, Message message) {
        super(client, new HttpConversation(), UNUSED);
        this.url = message.url();
        method(message.method());
        for (HttpField field : message.headers()) {
            if (Message.isPassedOn(field)) {
                addHeader(field);
            }
        }
        if (message.body() != null) {
            body(new ByteBufferRequestContent(message.slices().toArray(ByteBuffer[]::new)));
        }
    }

    @Override
    public String getScheme() {
        return url.scheme();
    }

    @Override
    public String getHost() {
        return url.host();
    }

    @Override
    public int getPort() {
        return url.port();
    }

    @Override
    public String getPath() {
        return url.path();
    }

    @Override
    public @Nullable String getQuery() {
        return url.query();
    }

    /** Null is Jetty's word for a target that is no URI, and turns off its own handling of cookies. */
    @Override
    public @Nullable URI getURI() {
        return null;
    }
}
