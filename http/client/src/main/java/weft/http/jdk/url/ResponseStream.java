package weft.http.jdk.url;

import java.io.IOException;
import java.io.InputStream;

/** A response's body, which fails as one from the JDK's connection would. */
final class ResponseStream extends InputStream {
    private final InputStream body;

    ResponseStream(InputStream body) {
        this.body = body;
    }

    @Override
    public int read() throws IOException {
        return UrlFailures.translating(body::read);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        return UrlFailures.translating(() -> body.read(bytes, offset, length));
    }

    @Override
    public byte[] readAllBytes() throws IOException {
        return UrlFailures.translating(body::readAllBytes);
    }

    @Override
    public int available() throws IOException {
        return UrlFailures.translating(body::available);
    }

    @Override
    public void close() throws IOException {
        body.close();
    }
}
