package weft.crawl.read;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.crawl.markup.Attributes;
import weft.crawl.markup.Markup;
import weft.crawl.markup.Name;
import weft.http.url.Url;

/** Gathers a page's links for a report. It must see each element before the {@link PageLinks} that feeds it. */
public final class Mentions implements Markup.Handler, PageLinks.Sink {
    private static final int MOST = 100_000;
    private static final int LONGEST_HREF = 2000;
    private static final int LONGEST_TEXT = 200;
    private static final Pattern SPACE = Pattern.compile("[\\s\\h]++");

    /** One slip away from http or https, or their letters in disorder. A file on the author's disk is as useless. */
    private static final Pattern MISTAKEN_SCHEME =
            Pattern.compile("(?=.*t)[htps]{3,7}|(.ttp|h.tp|ht.p|htt.|.http)s?|https?.|file");

    /** What a link leads to. */
    public enum Target {
        WEB,
        /** No browser could follow it, as with {@code http://exa mple.com/} or {@code htp://example.com/}. */
        INVALID,
        /** Some other program could follow it, as with {@code ftp://example.com/}. */
        OTHER_SCHEME
    }

    /**
     * One link of a page.
     *
     * @param href as it is written
     * @param link null unless the target is on the web
     * @param fragment without its #; or empty
     * @param text that of the link, or an image's alt text; or empty
     */
    public record Mention(
            Target target, String href, @Nullable Link link, String fragment, String text) {}

    /** A link's text is known only at its end. */
    private record Begun(
            Target target, String href, @Nullable Link link, CharSequence text) {}

    private final LinkList resolver;
    private final List<Begun> begun = new ArrayList<>();

    /** By href without the fragment, under {@link #resolvedUnder}. An index links to one page many times. */
    private final Map<String, Optional<Link>> resolved = new HashMap<>();

    private @Nullable Url resolvedUnder;
    private @Nullable StringBuilder openLink;
    private CharSequence textOfElement = "";
    private boolean inCode;

    Mentions(LinkList resolver) {
        this.resolver = resolver;
    }

    @Override
    public void start(Name name, Attributes attributes) {
        inCode = name.is("script") || name.is("style");
        if (name.is("a")) {
            openLink = new StringBuilder();
            textOfElement = openLink;
        } else {
            textOfElement = attributes.get("alt");
            if (!textOfElement.isEmpty() || name.is("br")) {
                text(" " + textOfElement + " ");
            }
        }
    }

    @Override
    public void text(String text) {
        if (openLink != null && !inCode && openLink.length() <= LONGEST_TEXT) {
            openLink.append(cut(SPACE.matcher(text).replaceAll(" "), LONGEST_TEXT + 1));
        }
    }

    @Override
    public void end(Name name) {
        inCode = false;
        openLink = name.is("a") ? null : openLink;
    }

    @Override
    public void add(@Nullable Url base, String href, Link.Kind kind, boolean nofollow) {
        if (begun.size() >= MOST || !resolver.hasRoom()) {
            return;
        }
        String scheme = LinkList.schemeOf(href);
        if (LinkList.isWeb(scheme) || (scheme.isEmpty() && base != null)) {
            Link link = resolve(base, href).map(found -> found.as(kind)).orElse(null);
            note(link == null ? Target.INVALID : Target.WEB, href, link);
        } else if (MISTAKEN_SCHEME.matcher(scheme).matches()) {
            note(Target.INVALID, href, null);
        } else if (!scheme.isEmpty() && !scheme.equals("javascript") && href.startsWith("//", href.indexOf(':') + 1)) {
            note(Target.OTHER_SCHEME, href, null);
        }
    }

    List<Mention> take() {
        return begun.stream()
                .map(each -> new Mention(
                        each.target,
                        each.href,
                        each.link,
                        each.link == null || each.link.kind() != Link.Kind.PLAIN || !each.href.contains("#")
                                ? ""
                                : each.href.substring(each.href.indexOf('#') + 1),
                        cut(SPACE.matcher(each.text).replaceAll(" ").strip(), LONGEST_TEXT)))
                .toList();
    }

    private void note(Target target, String href, @Nullable Link link) {
        begun.add(new Begun(target, cut(href.trim(), LONGEST_HREF), link, textOfElement));
    }

    private Optional<Link> resolve(@Nullable Url base, String href) {
        if (!Objects.equals(base, resolvedUnder)) {
            resolved.clear();
            resolvedUnder = base;
        }
        return resolved.computeIfAbsent(
                href.contains("#") ? href.substring(0, href.indexOf('#') + 1) : href,
                target -> resolver.resolveWhileThereIsRoom(base, target).map(url -> Link.to(url, Link.Kind.PLAIN)));
    }

    private static String cut(String text, int length) {
        return text.length() <= length
                ? text
                : text.substring(0, Character.isLowSurrogate(text.charAt(length)) ? length - 1 : length);
    }
}
