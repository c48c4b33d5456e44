package weft.crawl.rules;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weft.crawl.CrawlException;
import weft.http.Fetcher;
import weft.http.FetcherBuilder;
import weft.http.Request;
import weft.http.advice.Setting;
import weft.http.internal.InternalSettings;
import weft.http.secrets.HeaderHosts;
import weft.http.secrets.SecretPolicy;
import weft.http.url.Url;

/**
 * Says which requests have the secret headers, and which a seed's password. That is settled before the first request, so
 * nothing that a run finds, or is handed, gets either. The database learns only which secrets there are.
 */
public final class Credentials {
    private static final String HEADER = "the header ";

    /** For a caller that has not said which. */
    private static final String SOME_HEADERS = "secret headers";

    private final Plan plan;
    private final boolean secretHeaders;

    /** Whether nobody has said who gets the secret headers, so that it can only be the seeds' one origin. */
    private final boolean implied;

    private final HeaderHosts hosts;

    private final Origins passwords = new Origins();
    private final Origins seeds = new Origins();

    /** @throws CrawlException if the seeds would have to choose who gets the secret headers */
    public Credentials(Plan plan) {
        FetcherBuilder trial = Fetcher.builder();
        plan.network().forEach(setUp -> setUp.accept(trial));
        this.plan = plan;
        SecretPolicy policy = InternalSettings.of(trial).secrets();
        this.secretHeaders = policy.hasSecrets();
        this.implied = policy.needsHosts();
        this.hosts = policy.hosts();
        for (Url seed : plan.seeds()) {
            if (!seed.userInfo().isEmpty()) {
                passwords.add(seed);
            }
            if (secretHeaders) {
                addSeed(seed);
            }
        }
    }

    public static String labelOfHeader(String name) {
        return HEADER + name.toLowerCase(Locale.ROOT);
    }

    public static String labelOfPassword(Url seed) {
        return "the password in the seed on " + seed.origin();
    }

    public boolean hasSecrets() {
        return secretHeaders || !passwords.all().isEmpty();
    }

    /** Whether the user has chosen hosts for the secret headers, and so has chosen to leave others without. */
    public boolean hasChosenHosts() {
        return secretHeaders && !implied;
    }

    /** Whether a temporary redirect may only mean that a secret has expired. */
    public boolean doubtsRedirects() {
        return hasSecrets() && !plan.cleared().contains(Settings.SECRETS);
    }

    /** Who gets the secret headers, as header hosts. */
    public List<String> recipients() {
        if (!secretHeaders) {
            return List.of();
        }
        if (implied) {
            return seeds.all().stream().map(seed -> seed.origin().toString()).toList();
        }
        return hosts.names().isEmpty() ? List.of("*") : hosts.names();
    }

    /** How to have that URL's origin get the secrets. */
    public String adviceFor(Url url) {
        if (!secretHeaders) {
            return "To send it the password, put that in a seed on " + url.origin();
        }
        return "To send it the headers, name these as header hosts: "
                + Stream.concat(recipients().stream(), Stream.of(url.origin().toString()))
                        .collect(Collectors.joining(", "));
    }

    public boolean hasSecretHeaders() {
        return secretHeaders;
    }

    /** For each seed that the database has, if there are secret headers. */
    public void addSeed(Url seed) {
        seeds.add(seed.withUserInfo(""));
        if (implied && seeds.all().size() > 1) {
            throw noHeaderHost("the seeds have more than one origin");
        }
    }

    /** Refuses a run that lacks a secret of the earlier ones, and returns the labels for the next to be held to. */
    public List<String> checkAgainst(List<String> earlier, Object database) {
        if (implied && seeds.all().isEmpty()) {
            throw noHeaderHost("there is no seed");
        }
        Set<String> given = labels();
        List<String> missing = earlier.stream()
                .filter(label -> !given.contains(label))
                .filter(label -> !(label.equals(SOME_HEADERS) && secretHeaders))
                .filter(label -> !(label.startsWith(HEADER) && given.contains(SOME_HEADERS)))
                .toList();
        if (!missing.isEmpty()) {
            throw CrawlException.refused(
                    database + " was crawled with " + String.join(" and ", missing)
                            + ". Secrets are never stored, and without them a sign-on page could be taken for content."
                            + " Give them again, or go on without them: ",
                    Setting.of("clear", "secrets"));
        }
        given.addAll(earlier);
        if (given.stream().anyMatch(label -> label.startsWith(HEADER))) {
            given.remove(SOME_HEADERS);
        }
        return List.copyOf(given);
    }

    /** Has the fetcher keep to the same hosts at a redirect. */
    public void applyTo(FetcherBuilder fetcher) {
        if (implied) {
            fetcher.headerHosts(seeds.all().getFirst().origin().toString());
        }
    }

    /** Whether a request for that URL has some secret. */
    public boolean areFor(Url url, boolean publicOnly) {
        return getsHeaders(url, publicOnly) || passwords.sharingWith(url).isPresent();
    }

    /** Whether there are secrets, and that URL gets none of them. */
    public boolean areWithheldFrom(Url url, boolean publicOnly) {
        return hasSecrets() && !areFor(url, publicOnly);
    }

    public Request request(Url url, boolean publicOnly) {
        String text = url.toString();
        Request request = Request.get(passwords
                .sharingWith(url)
                .map(seed -> url.scheme() + "://" + seed.userInfo() + "@" + text.substring(text.indexOf("//") + 2))
                .orElse(text));
        request = getsHeaders(url, publicOnly) ? request : request.withoutSecrets();
        return publicOnly ? request.publicOnly() : request;
    }

    private boolean getsHeaders(Url url, boolean publicOnly) {
        if (!secretHeaders) {
            return false;
        }
        boolean ofSeed = seeds.sharingWith(url).isPresent();
        return switch (hosts.grantFor(url, ofSeed)) {
            case FULL -> true;
            // The fetcher would block a public site's stray http link, which is better fetched without the secrets.
            case UNLESS_IN_CLEAR_ON_THE_INTERNET -> ofSeed || !publicOnly;
            case NONE -> implied && ofSeed;
        };
    }

    private Set<String> labels() {
        Set<String> labels = new TreeSet<>(plan.secrets());
        if (secretHeaders && labels.stream().noneMatch(label -> label.startsWith(HEADER))) {
            labels.add(SOME_HEADERS);
        }
        passwords.all().forEach(seed -> labels.add(labelOfPassword(seed)));
        return labels;
    }

    private static CrawlException noHeaderHost(String why) {
        return CrawlException.refused(
                "it is not clear who is meant to get the secret headers, since " + why + ". Say so with ",
                Setting.of("headerHosts"));
    }

    /** Origins, each with a password if it has one. */
    private static final class Origins {
        private final Map<String, Set<Url>> byHost = new HashMap<>();
        private final SequencedSet<Url> all = new LinkedHashSet<>();

        void add(Url url) {
            Url origin = new Url(url.secure(), url.userInfo(), url.host(), url.port(), "/", null);
            byHost.computeIfAbsent(url.host(), _ -> new LinkedHashSet<>(2)).add(origin);
            all.add(origin);
        }

        SequencedSet<Url> all() {
            return all;
        }

        Optional<Url> sharingWith(Url url) {
            return byHost.getOrDefault(url.host(), Set.of()).stream()
                    .filter(origin -> origin.sharesSecretsWith(url))
                    .findFirst();
        }
    }
}
