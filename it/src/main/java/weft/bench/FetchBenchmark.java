package weft.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import weft.bench.Contest.Score;

@Command(
        name = "fetch",
        description = "Fetcher beside the JVM's other clients, and weft fetch beside curl, wget2 and aria2.")
final class FetchBenchmark implements Callable<Integer> {
    enum Part {
        PLAIN,
        TLS,
        HTTP2,
        LARGE,
        DELAYED,
        THREADS,
        THREADS_TLS,
        PLATFORM,
        PLATFORM_TLS,
        HTTP_CLIENT,
        URL_HANDLER,
        LISTS,
        ONE_URL,
        WARC,
        NEW_HOSTS,
        WEB,
        STALLS
    }

    /** The flag has a full collection leave no dead space, which would count as live heap. */
    @Mixin
    Contest contest = new Contest(24, 7, "-XX:MarkSweepDeadRatio=0");

    @Option(names = "--only", split = ",", description = "Some of: ${COMPLETION-CANDIDATES}.")
    List<Part> parts = List.of(Part.values());

    @Option(names = "--chart", description = "Draw the ratios in this SVG file.")
    @Nullable
    Path chartFile;

    @Option(names = "--no-peers", description = "Run the library's parts on Weft alone, as for --before.")
    boolean noPeers;

    private final Chart chart = new Chart();

    @Override
    public Integer call() throws Exception {
        Path folder = Files.createTempDirectory("weft-fetch");
        try (Nginx nginx = new Nginx(folder)) {
            Files.write(folder.resolve("large"), Work.LARGE.body());
            Commands commands = new Commands(folder, chart);
            commands.prepare();
            for (Part part : parts) {
                switch (part) {
                    case LISTS -> new CommandRaces(nginx, commands).lists();
                    case ONE_URL -> new CommandRaces(nginx, commands).oneUrl();
                    case WARC -> new CommandRaces(nginx, commands).archiving();
                    case NEW_HOSTS -> new NewHostsRace(commands).run();
                    case WEB -> new WebRace(commands).run();
                    case STALLS -> HubDelays.measure(nginx, folder);
                    default -> compare(Work.valueOf(part.name()), nginx);
                }
            }
        } finally {
            PathUtils.deleteDirectory(folder);
        }
        if (chartFile != null) {
            chart.write(chartFile);
        }
        return 0;
    }

    private void compare(Work work, Nginx nginx) throws Exception {
        contest.turnMillis = work == Work.DELAYED ? 1000 : 200;
        List<FetchContestant> contestants = contestantsFor(work);
        List<Score> scores = work == Work.DELAYED
                ? raceOnOwnServers(work, nginx, new ArrayList<>())
                : race(work, nginx, List.of(work.url(nginx)));
        scores.forEach(score -> IO.println(String.format(
                Locale.ROOT,
                "  %-24sp99%8.1f ms%6.0f MB of live heap%6.0f MB resident",
                score.name(),
                score.p99Millis(),
                score.liveHeap(),
                score.resident())));
        Map<Boolean, List<Score>> blocking = scores.stream()
                .skip(1)
                .collect(Collectors.partitioningBy(
                        score -> contestants.get(scores.indexOf(score)).isBlockingPeer()));
        Stream<Score> best =
                blocking.getOrDefault(true, List.of()).stream().max(Comparator.comparingDouble(Score::median)).stream();
        Stream.concat(best, blocking.getOrDefault(false, List.of()).stream())
                .forEach(peer -> chart.add(
                        work.title,
                        peer.name(),
                        Contest.quantile(scores.getFirst().ratiosTo(peer), 0.5)));
    }

    private List<FetchContestant> contestantsFor(Work work) {
        return noPeers ? work.contestants().subList(0, 1) : work.contestants();
    }

    /** All the contestants' connections together would use up one server's descriptors, and its clients' ports. */
    private List<Score> raceOnOwnServers(Work work, Nginx first, List<String> urls) throws Exception {
        if (urls.size() == contestantsFor(work).size()) {
            return race(work, first, urls);
        }
        try (Nginx own = new Nginx(first.certificate().resolveSibling("none"))) {
            urls.add(work.url(own));
            return raceOnOwnServers(work, first, urls);
        }
    }

    private List<Score> race(Work work, Nginx nginx, List<String> urls) throws Exception {
        return contest.compare(
                "Requests a second, " + work.title,
                FetchContestant.class,
                contestantsFor(work),
                work.name(),
                String.join(" ", urls),
                nginx.certificate().toString());
    }
}
