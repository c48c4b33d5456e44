package weft.bench;

import static weft.bench.Processes.require;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.apache.commons.io.file.PathUtils;
import weft.bench.Commands.Entrant;

/**
 * A list that looks like the web. Each host has a loopback address, a certificate and a latency of its own, which a connection's
 * first request pays three times, as for its handshakes. Every tool stores the bodies in files, and none tries again.
 */
final class WebRace {
    private static final int HOSTS = 2000;
    private static final int LARGEST_HOST = 300;
    private static final int ONE_DEAD_IN = 50;
    private static final int PATIENCE_SECONDS = 5;

    /** A page of size 0 is on a dead host. */
    private record Page(String url, int kibibytes) {}

    private final Commands commands;
    private final Path bodies;
    private final List<Page> pages = new ArrayList<>();
    private final Random random = new Random(1);

    WebRace(Commands commands) {
        this.commands = commands;
        this.bodies = commands.folder().resolve("bodies");
    }

    void run() throws Exception {
        Certificates certificates = new Certificates(commands.folder().resolve("web"));
        int port = Nginx.freePort();
        StringBuilder servers = new StringBuilder();
        for (int rank = 1; rank <= HOSTS; rank++) {
            servers.append(addHost(rank, port, certificates));
        }
        Collections.shuffle(pages, random);
        commands.writeList(pages.size(), row -> pages.get(row - 1).url);
        Path curlList = Files.write(
                commands.folder().resolve("curl-list"),
                pages.stream().map(page -> "url=" + page.url).toList());
        Path roots = certificates.roots();
        String weft = "--cacert=" + roots + " --dir=" + bodies + " --retry=0 --idle-timeout=" + PATIENCE_SECONDS;
        try (var _ = new Nginx(commands.folder(), servers.toString())) {
            String work = String.format(Locale.ROOT, "%,d URLs on a web of %,d hosts", pages.size(), HOSTS);
            commands.raceAndDraw(
                    work,
                    1,
                    entrant("weft fetch", commands.weft(weft + " --concurrency=64 --per-host=64")),
                    entrant(
                            "curl -Z",
                            Commands.CURL + "--cacert " + roots + " -m " + PATIENCE_SECONDS
                                    + " --create-dirs --output-dir " + bodies + " --remote-name-all -K " + curlList),
                    entrant(
                            "wget2",
                            "wget2 -q --no-proxy --max-threads=64 --tries=1 --no-ocsp --no-hsts --no-hpkp --no-tcp-fastopen -T "
                                    + PATIENCE_SECONDS + " --ca-certificate=" + roots + " -P " + bodies + " -i "
                                    + commands.list()),
                    entrant(
                            "aria2",
                            "aria2c -q --no-conf --no-proxy=127.0.0.0/8 -j 64 -m 1 -t " + PATIENCE_SECONDS
                                    + " --file-allocation=none --auto-save-interval=0 --ca-certificate=" + roots
                                    + " -d " + bodies + " -i " + commands.list()));
            var _ = commands.race(
                    "The same, with 6 requests to a host",
                    1,
                    entrant("weft fetch, with its default concurrency", commands.weft(weft)),
                    entrant("weft fetch --concurrency 64", commands.weft(weft + " --concurrency=64")));
        }
    }

    /** Adds its pages, and returns its part of nginx's configuration. Half of the dead hosts refuse, and half are silent. */
    private String addHost(int rank, int port, Certificates certificates) throws IOException, InterruptedException {
        String address = "127.1." + rank / 250 + "." + (1 + rank % 250);
        boolean dead = rank % ONE_DEAD_IN == 0;
        double latency = 0.02 * Math.pow(15, random.nextDouble());
        for (int i = 0; i < Math.max(1, LARGEST_HOST / Math.pow(rank, 0.7)); i++) {
            int kibibytes = Math.clamp(Math.round(20 * Math.exp(1.3 * random.nextGaussian())), 1, 4096);
            pages.add(new Page(
                    "https://" + address + ":" + port + "/" + kibibytes + "/" + pages.size(), dead ? 0 : kibibytes));
        }
        if (dead && rank % (2 * ONE_DEAD_IN) == 0) {
            return "";
        }
        return String.format(
                Locale.ROOT,
                """
                server { listen %s:%d ssl; %s
                  location ~ ^/(\\d+)/ {
                    set $size $1; set $pause %.3f;
                    if ($connection_requests = 1) { set $pause %.3f; }
                    echo_sleep $pause; echo_duplicate $size $small;
                  } }
                """,
                address,
                port,
                certificates.issue(List.of("IP:" + address)),
                latency,
                dead ? 3600 : 3 * latency);
    }

    private Entrant entrant(String name, String command) {
        return new Entrant(name, () -> {
            double seconds = commands.time("0", command);
            long expected =
                    pages.stream().mapToLong(page -> 1024L * page.kibibytes).sum();
            require(PathUtils.sizeOfDirectory(bodies) == expected, name + " missed bodies");
            PathUtils.deleteDirectory(bodies);
            return seconds;
        });
    }
}
