package weft.crawl.rules;

import java.util.regex.Pattern;
import java.util.stream.Stream;
import weft.http.url.Url;

/** What a crawl takes beside the pages that it walks through: assets for an archive, files to store, and links to test. */
public final class Needs {
    private final boolean archives;
    private final boolean checksLinks;
    private final boolean checksAnchors;
    private final boolean storesFiles;
    private final UrlPatterns files;

    Needs(Settings settings) {
        this.archives = settings.has(Settings.ASSETS);
        this.checksLinks = settings.checksLinks();
        this.checksAnchors = settings.has(Settings.CHECK_ANCHORS);
        this.storesFiles = settings.has(Settings.FILES);
        this.files = new UrlPatterns(settings.get(Settings.FILES), Pattern.CASE_INSENSITIVE);
    }

    /** Whether pages have to be read again, since these want something of them that those did not. */
    public static boolean haveGrown(Settings earlier, Settings later) {
        return Stream.of(Settings.ASSETS, Settings.CHECK_LINKS, Settings.CHECK_ANCHORS, Settings.FILES)
                .anyMatch(name -> !earlier.get(name).containsAll(later.get(name)));
    }

    public static boolean haveShrunk(Settings earlier, Settings later) {
        return haveGrown(/* earlier= */ later, /* later= */ earlier);
    }

    public boolean any() {
        return archives || checksLinks || storesFiles;
    }

    public boolean archives() {
        return archives;
    }

    public boolean checksLinks() {
        return checksLinks;
    }

    public boolean checksAnchors() {
        return checksAnchors;
    }

    /** A pattern for the end of a file's name also finds one that parameters follow, as in {@code data.xlsx?v=2}. */
    public boolean isFile(Url url) {
        if (!storesFiles) {
            return false;
        }
        String whole = url.toString();
        String bare = whole.split("[?;]", 2)[0];
        return files.admit(whole) || (!bare.equals(whole) && files.admit(bare));
    }

    boolean includeAsset(Url url) {
        return archives || checksLinks || isFile(url);
    }
}
