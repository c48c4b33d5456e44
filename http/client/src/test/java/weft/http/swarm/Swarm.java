package weft.http.swarm;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weft.Tasklet;
import weft.Weft;
import weft.http.Body;
import weft.http.Call;
import weft.http.FetchException;
import weft.http.Fetched;
import weft.http.Fetcher;
import weft.http.OpenResponse;
import weft.http.Reply;
import weft.http.Request;
import weft.http.Response;
import weft.http.Results;
import weft.http.Step;
import weft.http.swarm.MoodySites.Visit;
import weft.sim.Simulation;

/** One seed's run of lists, downloads, POSTs and open responses, under every fault and random kills, with all that must hold. */
final class Swarm {
    private final Simulation sim;
    private final RandomGenerator random;
    private final Path folder;
    private final MoodySites sites;
    private final String scheme;
    private final int concurrency;
    private final int perHost;
    private final Fetcher http;
    /** The visits whose answers arrived, and which therefore had their slots all the while. */
    private final List<Visit> answered = new ArrayList<>();

    private final Set<Path> downloaded = new HashSet<>();
    private int names;

    Swarm(Simulation sim, Path folder) {
        this.sim = sim;
        this.random = sim.random();
        this.folder = folder;
        this.sites = new MoodySites(sim);
        this.scheme = random.nextInt(12) == 0 ? "https://" : "http://"; // A handshake costs as much as all the rest.
        this.concurrency = random.nextInt(1, 7);
        this.perHost = random.nextInt(1, 4);
        this.http = Fetcher.builder()
                .concurrency(concurrency)
                .perHost(perHost)
                .retries(random.nextInt(4))
                .delay(ofMillis(random.nextInt(4) == 0 ? 50 : 0))
                .header("Authorization", MoodySites.SECRET)
                .headerHosts(scheme + "a.test", scheme + "b.test")
                .wireStep(this::noteAnswer)
                .build();
    }

    void run() throws Exception {
        try (http) {
            Tasklet<?> chaos = sim.chaos(ofMillis(100L << random.nextInt(10)));
            Weft.scope(() -> {
                for (Weft.Action<?> job : List.<Weft.Action<?>>of(
                        this::list, this::list, this::download, this::post, this::post, this::peek)) {
                    spawnAndPerhapsKill(job);
                }
            });
            chaos.kill();
            checkFiles();
            checkNothingLeaked();
            checkLimits();
        }
    }

    private Reply noteAnswer(Call call, Step.Rest rest) throws FetchException {
        Reply reply = rest.send(call);
        answered.add(sites.visits.get(Integer.parseInt(
                reply.headers().get(MoodySites.SERIAL.toLowerCase(Locale.ROOT)).getFirst())));
        return reply;
    }

    private void spawnAndPerhapsKill(Weft.Action<?> job) {
        Tasklet<?> tasklet = Weft.spawn(() -> {
            Weft.sleep(ofMillis(random.nextInt(200)));
            job.run();
        });
        if (random.nextInt(3) == 0) {
            Weft.spawnDaemon(() -> {
                Weft.sleep(Duration.ofNanos(random.nextLong(100_000_000L << random.nextInt(6))));
                sim.log("kills " + tasklet.name());
                tasklet.kill();
            });
        }
    }

    private String newUrl(String kind) {
        return scheme + MoodySites.NAMES.get(random.nextInt(2)) + "/" + kind + "/" + sim.seed() + "-" + names++;
    }

    private Request varied(Request request) {
        Request either = random.nextBoolean() ? request.http1() : request;
        return random.nextInt(4) == 0 ? either.timeout(ofMillis(random.nextInt(1, 2000))) : either;
    }

    private static String pathOf(String url) {
        return URI.create(url).getPath();
    }

    private void list() throws FetchException {
        List<String> urls = Stream.generate(() -> newUrl("page"))
                .limit(random.nextInt(1, 8))
                .toList();
        List<String> ended = new ArrayList<>();
        try (Results<Fetched> results = http.fetchAll(urls)) {
            for (Fetched row : results) {
                assertThat(row.url()).isEqualTo(urls.get((int) row.index())).isNotIn(ended);
                ended.add(row.url());
                row.error().ifPresent(Swarm::checkIsTheNetworks);
                if (row.error().isEmpty()) {
                    checkBody(row.url(), row.response());
                }
            }
        }
        assertThat(ended).as("the rows that ended").hasSameSizeAs(urls);
    }

    private void post() {
        String url = newUrl("order");
        try {
            byte[] order = new byte[random.nextInt(1 << random.nextInt(19))];
            Body body = random.nextBoolean() ? Body.of("", order) : Body.of("", new ByteArrayInputStream(order));
            checkBody(url, http.send(varied(Request.of("POST", url).body(body))));
            assertThat(sites.posts).contains(pathOf(url));
        } catch (FetchException e) {
            checkIsTheNetworks(e);
        }
    }

    /** Reads the start of a body, in its own time, and leaves the rest. */
    private void peek() throws IOException {
        String url = newUrl("page");
        try (OpenResponse response = http.open(varied(Request.get(url)))) {
            Weft.sleep(ofMillis(random.nextInt(1000)));
            byte[] start = response.body().readNBytes(random.nextInt(1, 5000));
            if (response.status() == 200) {
                assertThat(Arrays.mismatch(start, MoodySites.bodyOf(pathOf(url))))
                        .as("where the start of %s differs", url)
                        .isIn(-1, start.length);
            }
        } catch (FetchException e) {
            checkIsTheNetworks(e);
        }
    }

    private void download() throws IOException {
        String url = newUrl("file");
        Path file = folder.resolve("download");
        try {
            http.download(varied(Request.get(url)), file, (_, _) -> {});
        } catch (FetchException e) {
            checkIsTheNetworks(e);
            return;
        }
        downloaded.add(file);
        byte[] stored = Files.readAllBytes(file);
        assertThat(sites.versionsOf(pathOf(url)).stream().anyMatch(version -> Arrays.equals(version, stored)))
                .as("%s is one whole version", url)
                .isTrue();
    }

    private static void checkBody(String url, Response response) {
        if (response.status() == 200) {
            assertThat(Arrays.mismatch(response.bytes(), MoodySites.bodyOf(pathOf(url))))
                    .as("where the body of %s is wrong", url)
                    .isNegative();
        }
    }

    private static void checkIsTheNetworks(FetchException failure) {
        if (!failure.isNetworkFault() && failure.code() != FetchException.Code.STATUS) {
            throw new AssertionError("No fault here explains " + failure.code(), failure);
        }
    }

    private void checkFiles() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            assertThat(files).as("the files that are left").hasSameElementsAs(downloaded);
        }
    }

    /** Every slot can be had again, and in the end no connection is open. */
    private void checkNothingLeaked() throws Exception {
        Weft.sleep(ofMinutes(10));
        MoodySites.NAMES.forEach(sim::heal);
        assertThat(sim.connections(Simulation.MAIN))
                .as("connections, long after their idle time-out")
                .isZero();
        sites.calmDown();
        for (String host : MoodySites.NAMES) {
            assertThat(mostAtOnce(Collections.nCopies(perHost, host)))
                    .as("the slots of %s", host)
                    .isEqualTo(Math.min(perHost, concurrency));
        }
        List<String> all = MoodySites.NAMES.stream()
                .flatMap(host -> Collections.nCopies(perHost, host).stream())
                .toList();
        assertThat(mostAtOnce(all)).as("all slots").isEqualTo(Math.min(all.size(), concurrency));
    }

    private int mostAtOnce(List<String> hosts) throws Exception {
        int before = answered.size();
        Weft.scope(() -> hosts.forEach(host ->
                Weft.spawn(() -> http.send(Request.get(scheme + host + "/").withoutSecrets()))));
        return mostAtOnceIn(answered.subList(before, answered.size()));
    }

    private void checkLimits() {
        assertThat(mostAtOnceIn(answered)).as("requests at once").isLessThanOrEqualTo(concurrency);
        answered.stream()
                .collect(Collectors.groupingBy(Visit::host))
                .forEach((host, visits) -> assertThat(mostAtOnceIn(visits))
                        .as("requests at once to %s", host)
                        .isLessThanOrEqualTo(perHost));
    }

    private static int mostAtOnceIn(List<Visit> visits) {
        return visits.stream()
                .mapToInt(one -> (int) visits.stream()
                        .filter(other -> other.start().compareTo(one.start()) <= 0
                                && other.end().compareTo(one.start()) >= 0)
                        .count())
                .max()
                .orElse(0);
    }
}
