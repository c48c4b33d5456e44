package weft.http.jdk.url;

import java.net.URLStreamHandler;
import java.net.spi.URLStreamHandlerProvider;
import org.jspecify.annotations.Nullable;

/** Gives the JDK the installed handler again, if it has forgotten its handlers, as it does when Tomcat starts. */
public final class UrlHandlerProvider extends URLStreamHandlerProvider {
    @Override
    public @Nullable URLStreamHandler createURLStreamHandler(String protocol) {
        return FetcherUrlHandler.installedFor(protocol);
    }
}
