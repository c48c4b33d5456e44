package weft.crawl.rules;

import java.util.stream.Stream;
import weft.http.url.Url;

/** What a crawl takes beside the pages that it walks through: assets for an archive, files to store, and links to test. */
public final class Needs {
    private final boolean archives;
    private final boolean checksLinks;
    private final boolean storesFiles;
    private final UrlPatterns files;

    Needs(Settings settings) {
        this.archives = settings.has(Settings.ASSETS);
        this.checksLinks = settings.has(Settings.CHECK_LINKS);
        this.storesFiles = settings.has(Settings.FILES);
        this.files = new UrlPatterns(settings.get(Settings.FILES));
    }

    /** Whether pages have to be read again, since these want something of them that those did not. */
    public static boolean haveGrown(Settings earlier, Settings later) {
        return Stream.of(Settings.ASSETS, Settings.CHECK_LINKS, Settings.FILES)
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

    public boolean isFile(Url url) {
        return storesFiles && files.admit(url.toString());
    }

    boolean includeAsset(Url url) {
        return archives || checksLinks || isFile(url);
    }
}
