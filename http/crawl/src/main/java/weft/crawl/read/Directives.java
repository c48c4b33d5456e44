package weft.crawl.read;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a page asks of robots, in its meta tags and X-Robots-Tag headers. */
final class Directives {
    /** A directive, perhaps after the name of the robot that it and the following ones are for. */
    private static final Pattern ENTRY = Pattern.compile("\\s*(?:(?!max-|unavailable_after)([\\w.-]+)\\s*:)?(.*)");

    private static final int LONGEST = 4096;

    private final Set<String> robotNames;
    private boolean noindex;
    private boolean nofollow;

    /** The names are ours, in lower case. */
    Directives(Set<String> robotNames, List<String> headers) {
        this.robotNames = robotNames;
        headers.forEach(this::add);
    }

    static Directives none() {
        return new Directives(Set.of(), List.of());
    }

    void addMeta(String name, String content) {
        String robot = name.strip().toLowerCase(Locale.ROOT);
        if (robot.equals("robots") || robotNames.contains(robot)) {
            add(content);
        }
    }

    boolean noindex() {
        return noindex;
    }

    List<Link> appliedTo(List<Link> links) {
        return nofollow ? links.stream().map(Link::asNofollow).toList() : links;
    }

    private void add(String directives) {
        boolean forUs = true;
        String start = directives.substring(0, Math.min(directives.length(), LONGEST));
        for (String each : start.toLowerCase(Locale.ROOT).replaceAll("\\s", " ").split("[,;]", -1)) {
            Matcher entry = ENTRY.matcher(each);
            if (entry.lookingAt()) {
                forUs = entry.group(1) == null ? forUs : robotNames.contains(entry.group(1));
                List<String> words = List.of(entry.group(2).split(" "));
                noindex |= forUs
                        && (words.contains("noindex") || entry.group(2).strip().equals("none"));
                nofollow |= forUs
                        && (words.contains("nofollow") || entry.group(2).strip().equals("none"));
            }
        }
    }
}
