package weft.crawl.run;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.crawl.robots.RobotNames;
import weft.crawl.robots.RobotsFile;
import weft.crawl.rules.Credentials;
import weft.http.Call;
import weft.http.FetchException;
import weft.http.Fetcher;
import weft.http.Reply;
import weft.http.ResponseHead;
import weft.http.memory.MemoryBudget;
import weft.http.url.Url;
import weft.sync.Mutex;

/** Fetches each origin's robots.txt, and remembers those that were used last. */
final class RobotsCache {
    private static final String ERROR = "robots";
    private static final Duration KEPT = Duration.ofDays(1);
    private static final Duration FAILURE_KEPT = Duration.ofMinutes(1);
    private static final Duration LONGEST_DELAY = Duration.ofMinutes(5);

    private static final int PARSER_BYTES_PER_BYTE = 20;
    private static final int ORIGINS_PER_HOST = 4;
    private static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 16;

    /** What an origin allows. */
    sealed interface Policy {}

    /** @param robotNames ours: Weft, and the robots that the User-Agent names */
    record Known(RobotsFile file, Set<String> robotNames) implements Policy {}

    /** Nothing may be fetched. */
    record Unknown(String error, String why) implements Policy {}

    private record Key(Url.Origin origin, boolean publicOnly) {}

    private static final class Entry {
        final Mutex fetching = new Mutex();

        @Nullable
        Policy policy;

        Duration expires = Duration.ZERO;
        long weight;
    }

    private final Fetcher fetcher;
    private final Credentials credentials;
    private final MemoryBudget.Account memory;
    private final IntSupplier hostsInHand;

    /** The one that was used longest ago comes first. */
    private final SequencedMap<Key, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);

    private long weight;

    RobotsCache(Fetcher fetcher, Credentials credentials, MemoryBudget.Account memory, IntSupplier hostsInHand) {
        this.fetcher = fetcher;
        this.credentials = credentials;
        this.memory = memory;
        this.hostsInHand = hostsInHand;
    }

    Policy policyFor(Url url, boolean publicOnly) {
        Key key = new Key(url.origin(), publicOnly);
        Entry entry = entries.computeIfAbsent(key, _ -> new Entry());
        try (var _ = entry.fetching.lock()) {
            if (entry.policy == null || Weft.elapsed().compareTo(entry.expires) > 0) {
                Policy fresh =
                        fetch(new Url(url.secure(), "", url.host(), url.port(), "/robots.txt", null), publicOnly);
                Policy policy = fresh instanceof Unknown && entry.policy instanceof Known old ? old : fresh;
                entry.policy = policy;
                entry.expires = Weft.elapsed().plus(fresh instanceof Known ? KEPT : FAILURE_KEPT);
                weighIn(key, entry);
                return policy;
            }
            return entry.policy;
        }
    }

    /** Counts an entry that has just been filled, and forgets others to make room. */
    private void weighIn(Key key, Entry entry) {
        Entry replaced = entries.put(key, entry);
        weight -= replaced == null ? 0 : replaced.weight;
        entry.weight = entry.policy instanceof Known known ? known.file().weight() : 0;
        weight += entry.weight;
        long mostEntries = (long) ORIGINS_PER_HOST * hostsInHand.getAsInt();
        while (entries.size() > 1 && (entries.size() > mostEntries || weight > MOST_BYTES)) {
            weight -= entries.pollFirstEntry().getValue().weight;
        }
    }

    private Policy fetch(Url url, boolean publicOnly) {
        Names names = new Names();
        try { // It is read in the handler, so that the fetcher's slots bound how many wait in memory.
            return EscortStep.fetch(
                    fetcher,
                    credentials.request(url, publicOnly),
                    names,
                    (head, body) -> read(body(head, body), url, names.ours));
        } catch (IOException e) {
            FetchException.Code code = e instanceof FetchException fault ? fault.code() : null;
            if (code == FetchException.Code.BLOCKED || code == FetchException.Code.DEFERRED) {
                return new Unknown(code.toString(), String.valueOf(e.getMessage()));
            }
            if (code != FetchException.Code.TOO_MANY_REDIRECTS) {
                return new Unknown(
                        ERROR,
                        url + " is unreachable" + (code == null ? "" : " (" + code + ")")
                                + ", so nothing may be fetched: " + e.getMessage());
            }
            return read(new byte[0], url, names.ours);
        }
    }

    /** A 4xx says that there is no file. A 5xx leaves it open, and so do 408 and 429. */
    private static byte[] body(ResponseHead head, InputStream body) throws IOException {
        if (head.status() >= 500 || ResponseHead.isRetryable(head.status())) {
            throw new IOException("status " + head.status());
        }
        byte[] bytes = body.readNBytes(RobotsFile.LARGEST);
        return head.status() / 100 == 2 ? bytes : new byte[0];
    }

    private Policy read(byte[] body, Url url, Set<String> names) {
        RobotsFile file;
        try (MemoryBudget.Reservation reservation = memory.open()) {
            reservation.growTo((long) PARSER_BYTES_PER_BYTE * body.length);
            file = Weft.offload(() -> new RobotsFile(body, url, names));
        }
        if (file.crawlDelay().compareTo(LONGEST_DELAY) > 0) {
            return new Unknown(
                    ERROR,
                    url + " asks for " + file.crawlDelay().toSeconds() + " s between requests, and the limit is "
                            + LONGEST_DELAY.toSeconds());
        }
        return new Known(file, names);
    }

    /** Learns the User-Agent from the request, however it was set. */
    private static final class Names implements EscortStep.Escort {
        final Set<String> ours = new HashSet<>(Set.of("weft"));

        @Override
        public Call before(Call call, Url url) {
            for (String agent : call.request().headers().getOrDefault("user-agent", List.of())) {
                ours.addAll(RobotNames.in(agent));
            }
            return call;
        }

        @Override
        public void after(Reply reply) {}
    }
}
