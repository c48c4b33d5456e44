package weft.crawl.rules;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import weft.crawl.CrawlException;
import weft.http.advice.Explanation;
import weft.http.advice.Setting;
import weft.http.secrets.HeaderHosts;
import weft.http.url.Url;

/** Refuses a run whose header hosts would leave its sites signed out. */
public final class Recipients {
    private final HeaderHosts earlier;
    private final HeaderHosts current;
    private boolean hasSeed;
    private boolean reachesSeed;

    /** Each is a list of header hosts, which is empty for a run without secret headers. */
    public Recipients(List<String> earlier, List<String> current) {
        this.earlier = HeaderHosts.named(earlier);
        this.current = HeaderHosts.named(current);
    }

    /** Throws a {@link CrawlException} if the seed's site had the secret headers at an origin that would go without */
    public void addStoredSeed(Url seed) {
        addSeed(seed);
        for (Url origin : originsOfSite(seed)) {
            if (covers(earlier, origin, seed) && !covers(current, origin, seed) && !isMereUpgrade(origin, seed)) {
                throw refusal(origin.origin() + " had the secret headers before, and would not get them");
            }
        }
    }

    public void addSeed(Url seed) {
        hasSeed = true;
        reachesSeed = reachesSeed || originsOfSite(seed).stream().anyMatch(origin -> covers(current, origin, seed));
    }

    /** Hosts that an earlier run went on with are not questioned again. */
    public void checkSomeSeedIsReached() {
        if (hasSeed && !reachesSeed && !Set.copyOf(current.names()).equals(Set.copyOf(earlier.names()))) {
            throw refusal(Explanation.of(
                    Setting.of("headerHosts"), " names none of the seeds, so none would get the secret headers"));
        }
    }

    /** Such an origin follows from the seed's own, and may never have been asked. */
    private boolean isMereUpgrade(Url origin, Url seed) {
        return seed.sharesSecretsWith(origin) && covers(current, seed, seed);
    }

    private static boolean covers(HeaderHosts hosts, Url origin, Url seed) {
        return hosts.grantFor(origin, seed.sharesSecretsWith(origin)) != HeaderHosts.Grant.NONE;
    }

    /** Where a seed commonly leads: to or from "www.", and to https. */
    private static List<Url> originsOfSite(Url seed) {
        String host = seed.host();
        int httpsPort = !seed.secure() && seed.port() == 80 ? 443 : seed.port();
        return Stream.of(host, host.startsWith("www.") ? host.substring("www.".length()) : "www." + host)
                .flatMap(name -> Stream.of(
                        new Url(seed.secure(), "", name, seed.port(), "/", null),
                        new Url(true, "", name, httpsPort, "/", null)))
                .toList();
    }

    private static CrawlException refusal(Object why) {
        return CrawlException.refused(
                why,
                ". A sign-on page could then be taken for content. Mend ",
                Setting.of("headerHosts"),
                ", or go on as it is: ",
                Setting.of("clear", "secrets"));
    }
}
