package weft.http.jdk.url;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Authenticator;
import java.net.ProtocolException;
import java.net.URL;
import java.security.cert.Certificate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** The https face of a {@link FetcherConnection}, which does all of the work. Callers need the type, and Java has one parent. */
final class SecureConnection extends HttpsURLConnection {
    private final FetcherConnection connection;

    SecureConnection(FetcherConnection connection) {
        super(connection.getURL());
        this.connection = connection;
        connection.secureAs(this);
    }

    @Override
    public Optional<SSLSession> getSSLSession() {
        return Optional.of(connection.tlsSession());
    }

    @Override
    public String getCipherSuite() {
        return connection.tlsSession().getCipherSuite();
    }

    @Override
    public Certificate @Nullable [] getLocalCertificates() {
        return connection.tlsSession().getLocalCertificates();
    }

    @Override
    public Certificate[] getServerCertificates() throws SSLPeerUnverifiedException {
        return connection.tlsSession().getPeerCertificates();
    }

    @Override
    public void connect() throws IOException {
        connection.connect();
    }

    @Override
    public OutputStream getOutputStream() throws IOException {
        return connection.getOutputStream();
    }

    @Override
    public InputStream getInputStream() throws IOException {
        return connection.getInputStream();
    }

    @Override
    public int getResponseCode() throws IOException {
        return connection.getResponseCode();
    }

    @Override
    public @Nullable String getResponseMessage() throws IOException {
        return connection.getResponseMessage();
    }

    @Override
    public void setRequestMethod(String name) throws ProtocolException {
        connection.setRequestMethod(name);
    }

    @Override
    public String getRequestMethod() {
        return connection.getRequestMethod();
    }

    @Override
    public @Nullable InputStream getErrorStream() {
        return connection.getErrorStream();
    }

    @Override
    public @Nullable String getHeaderField(@Nullable String name) {
        return connection.getHeaderField(name);
    }

    @Override
    public @Nullable String getHeaderField(int index) {
        return connection.getHeaderField(index);
    }

    @Override
    public @Nullable String getHeaderFieldKey(int index) {
        return connection.getHeaderFieldKey(index);
    }

    @Override
    public Map<@Nullable String, List<String>> getHeaderFields() {
        return connection.getHeaderFields();
    }

    @Override
    public void disconnect() {
        connection.disconnect();
    }

    @Override
    public boolean usingProxy() {
        return connection.usingProxy();
    }

    @Override
    public URL getURL() {
        return connection.getURL();
    }

    @Override
    public void setRequestProperty(String name, @Nullable String value) {
        connection.setRequestProperty(name, value);
    }

    @Override
    public void addRequestProperty(String name, @Nullable String value) {
        connection.addRequestProperty(name, value);
    }

    @Override
    public @Nullable String getRequestProperty(@Nullable String name) {
        return connection.getRequestProperty(name);
    }

    @Override
    public Map<String, List<String>> getRequestProperties() {
        return connection.getRequestProperties();
    }

    @Override
    public void setAuthenticator(Authenticator source) {
        connection.setAuthenticator(source);
    }

    @Override
    public void setFixedLengthStreamingMode(int length) {
        connection.setFixedLengthStreamingMode(length);
    }

    @Override
    public void setFixedLengthStreamingMode(long length) {
        connection.setFixedLengthStreamingMode(length);
    }

    @Override
    public void setChunkedStreamingMode(int length) {
        connection.setChunkedStreamingMode(length);
    }

    @Override
    public void setInstanceFollowRedirects(boolean follows) {
        connection.setInstanceFollowRedirects(follows);
    }

    @Override
    public boolean getInstanceFollowRedirects() {
        return connection.getInstanceFollowRedirects();
    }

    @Override
    public void setDoInput(boolean reads) {
        connection.setDoInput(reads);
    }

    @Override
    public boolean getDoInput() {
        return connection.getDoInput();
    }

    @Override
    public void setDoOutput(boolean writes) {
        connection.setDoOutput(writes);
    }

    @Override
    public boolean getDoOutput() {
        return connection.getDoOutput();
    }

    @Override
    public void setUseCaches(boolean uses) {
        connection.setUseCaches(uses);
    }

    @Override
    public boolean getUseCaches() {
        return connection.getUseCaches();
    }

    @Override
    public void setIfModifiedSince(long millis) {
        connection.setIfModifiedSince(millis);
    }

    @Override
    public long getIfModifiedSince() {
        return connection.getIfModifiedSince();
    }

    @Override
    public void setConnectTimeout(int millis) {
        connection.setConnectTimeout(millis);
    }

    @Override
    public int getConnectTimeout() {
        return connection.getConnectTimeout();
    }

    @Override
    public void setReadTimeout(int millis) {
        connection.setReadTimeout(millis);
    }

    @Override
    public int getReadTimeout() {
        return connection.getReadTimeout();
    }
}
