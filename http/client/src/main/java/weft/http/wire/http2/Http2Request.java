package weft.http.wire.http2;

import java.net.URI;
import java.nio.ByteBuffer;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.transport.HttpConversation;
import org.eclipse.jetty.client.transport.HttpRequest;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.io.Content.Chunk;
import org.jspecify.annotations.Nullable;
import weft.http.url.Url;
import weft.http.wire.Message;
import weft.http.wire.Receiver;
import weft.http.wire.Upload;

/** A message as Jetty's client takes it. Its target goes out as it is, where {@link URI} is stricter than the web. */
final class Http2Request extends HttpRequest {
    /** The getters below stand in for all of this but the scheme. */
    private static final URI ANY = URI.create("https://unused");

    /** What HTTP/2 counts for a field, beside its name and value. */
    private static final int FIELD_OVERHEAD = 32;

    /** More than the names of the four pseudo-headers take, with the scheme and the port. */
    private static final int HEAD_OVERHEAD = 4 * FIELD_OVERHEAD + 64;

    private final Url url;

    Http2Request(HttpClient client, Message message, Receiver receiver) {
        super(client, new HttpConversation(), ANY);
        this.url = message.url();
        method(message.method());
        for (HttpField field : message.headers()) {
            if (Message.isPassedOn(field)) {
                addHeader(field);
            }
        }
        HttpField length = message.contentLength();
        if (length != null) {
            addHeader(length);
        }
        if (message.body() != null) {
            body(new Slices(message.body()));
            onRequestContent((_, _) -> receiver.sliceSent());
            onRequestSuccess(_ -> receiver.sendingEnded());
        }
    }

    /** As a server's limit counts it. */
    long headSize() {
        long size = (long) HEAD_OVERHEAD
                + getMethod().length()
                + url.host().length()
                + url.path().length();
        size += url.query() == null ? 0 : url.query().length();
        for (HttpField field : getHeaders()) {
            size += (long) FIELD_OVERHEAD
                    + field.getName().length()
                    + field.getValue().length();
        }
        return size;
    }

    @Override
    public String getHost() {
        return url.hostWithoutZone();
    }

    @Override
    public int getPort() {
        return url.port() == 443 ? -1 : url.port();
    }

    @Override
    public String getPath() {
        return url.path();
    }

    @Override
    public @Nullable String getQuery() {
        return url.query();
    }

    /** Null is Jetty's word for a target that is no URI. */
    @Override
    public @Nullable URI getURI() {
        return null;
    }

    private record Slices(Upload upload) implements Request.Content {
        @Override
        public @Nullable Chunk read() {
            ByteBuffer slice = upload.take();
            if (slice != null) {
                return Chunk.from(slice, upload.isAllTaken());
            }
            return upload.isAllTaken() ? Chunk.EOF : null;
        }

        @Override
        public void demand(Runnable readAgain) {
            upload.whenMore(() -> {
                upload.whenMore(() -> {});
                readAgain.run();
            });
        }

        @Override
        public void fail(Throwable cause) {
            upload.whenMore(() -> {});
        }

        /** It is among the headers, if there is one. */
        @Override
        public @Nullable String getContentType() {
            return null;
        }
    }
}
