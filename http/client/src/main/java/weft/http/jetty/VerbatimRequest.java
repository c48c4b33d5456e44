package weft.http.jetty;

import java.net.URI;
import java.nio.ByteBuffer;
import java.util.regex.Pattern;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.transport.HttpConversation;
import org.eclipse.jetty.client.transport.HttpRequest;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.http.PreEncodedHttpField;
import org.jspecify.annotations.Nullable;
import weft.http.url.Url;

/** A request whose target goes out as it is. Jetty's own passes it through {@link URI}, which is stricter than the web. */
final class VerbatimRequest extends HttpRequest {
    /** The getters below stand in for every part of this. */
    private static final URI UNUSED = URI.create("http://localhost");

    private static final Pattern STRAY_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})|%00");
    /** A byte that no parsed URL holds. */
    private static final char STAND_IN = 0x7F;

    private final Url url;
    private final String path;

    VerbatimRequest(HttpClient client, Url url, Link link, HttpFields headers, boolean forProxy) {
        super(client, new HttpConversation(), UNUSED);
        this.url = url;
        boolean stray = hasStrayPercent(url);
        this.path = (forProxy ? "http://" + url.authority() : "")
                + (stray ? url.path().replace('%', STAND_IN) : url.path());
        String host = headers.get(HttpHeader.HOST);
        if (stray || host != null) {
            addHeader(new PercentRestoringHost(host != null ? host : url.authority()));
        } else if (!link.isHttp2()) {
            addHeader(link.host());
        }
        for (HttpField field : headers) {
            // The body is at hand, so it goes out without asking.
            if (field.getHeader() != HttpHeader.HOST && field.getHeader() != HttpHeader.EXPECT) {
                addHeader(field);
            }
        }
    }

    static boolean hasStrayPercent(Url url) {
        return url.path().contains("%") && STRAY_PERCENT.matcher(url.path()).find();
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
        return path;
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

    /**
     * Jetty decodes each path that it sends, and fails on a stray percent sign that browsers pass on. So it is shown a
     * stand-in. This first header is written straight after the request line, and puts the real sign back.
     */
    private static final class PercentRestoringHost extends PreEncodedHttpField {
        PercentRestoringHost(String authority) {
            super(HttpHeader.HOST, authority);
        }

        @Override
        public void putTo(ByteBuffer head, HttpVersion version) {
            for (int i = 0; i < head.position(); i++) {
                if (head.get(i) == STAND_IN) {
                    head.put(i, (byte) '%');
                }
            }
            super.putTo(head, version);
        }
    }
}
