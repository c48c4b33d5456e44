package weft.http.schedule;

import java.util.Collection;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import weft.http.connect.Lookup;

/**
 * The top-level domains in which a list has found names. No cache can answer for a made-up name in one, but some resolvers never do either.
 * So each is tried while all is well, which tells what a later silence means.
 */
final class TopLevelDomains {
    private final Set<String> found = new HashSet<>();
    private final Set<String> untried = new LinkedHashSet<>();
    private final Set<String> answering = new HashSet<>();

    void found(String host) {
        String domain = of(host);
        if (found.add(domain)) {
            untried.add(domain);
        }
    }

    void tryNewOnes() {
        for (String domain : untried) {
            new Lookup(madeUpNameIn(domain), lookup -> {
                        if (lookup.isAnswered()) {
                            answering.add(domain);
                        }
                    })
                    .start(true, true);
        }
        untried.clear();
    }

    boolean hasAnsweredForMadeUpName(String domain) {
        return answering.contains(domain);
    }

    /** An office's resolver may serve a top-level domain itself, so this is that of most suspects, among those that have had answers. */
    String toProbe(Collection<String> suspects, String witness) {
        return suspects.stream()
                .map(TopLevelDomains::of)
                .filter(found::contains)
                .collect(Collectors.groupingBy(each -> each, Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(of(witness));
    }

    static String madeUpNameIn(String domain) {
        return "weft-" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()) + domain;
    }

    /** With its dot. Empty for a name of one label. */
    private static String of(String host) {
        int dot = host.lastIndexOf('.', host.length() - 2);
        return dot < 0 ? "" : host.substring(dot);
    }
}
