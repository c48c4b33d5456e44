package weft.http.engine;

import java.util.regex.Pattern;
import weft.http.url.InvalidUrlException;
import weft.http.url.Url;

/** What a URL without a scheme is appended to. It is joined as text, so that no such URL can lead to another host. */
public record BaseUrl(String text, Url url) {
    private static final Pattern ABSOLUTE = Pattern.compile("\\s*+[a-zA-Z][a-zA-Z0-9+.-]*+://");

    public static BaseUrl parse(String given) {
        if (given.contains("?") || given.contains("#")) {
            throw new IllegalArgumentException("A base URL cannot have a query or a fragment");
        }
        try {
            return new BaseUrl(given.strip(), Url.parse(given));
        } catch (InvalidUrlException e) {
            throw new IllegalArgumentException("Not a base URL: " + e.getMessage(), e);
        }
    }

    public String complete(String reference) {
        if (ABSOLUTE.matcher(reference).lookingAt()) {
            return reference;
        }
        String rest = reference.strip();
        if (rest.isEmpty() || rest.startsWith("?") || rest.startsWith("#")) {
            return text + rest;
        }
        return (text.endsWith("/") ? text : text + "/") + (rest.startsWith("/") ? rest.substring(1) : rest);
    }
}
