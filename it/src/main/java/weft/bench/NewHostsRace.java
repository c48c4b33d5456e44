package weft.bench;

import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import weft.bench.Commands.Entrant;

/** One page of 50 KiB from each of many TLS hosts. No certificate comes again before a thousand others have. */
record NewHostsRace(Commands commands) {
    private static final int HOSTS = 4000;
    private static final int CERTIFICATES = 1000;
    private static final String PAGE = Nginx.SMALL.repeat(50);

    void run() throws Exception {
        Certificates certificates = new Certificates(commands.folder().resolve("new-hosts"));
        Files.writeString(commands.folder().resolve("page"), PAGE);
        int port = Nginx.freePort();
        StringBuilder servers = new StringBuilder();
        for (int first = 1; first <= CERTIFICATES; first++) {
            List<String> names = IntStream.iterate(first, host -> host <= HOSTS, host -> host + CERTIFICATES)
                    .mapToObj(host -> "h" + host + ".bench.test")
                    .toList();
            servers.append("server { listen 127.0.0.1:" + port + " ssl; server_name " + String.join(" ", names) + "; "
                    + certificates.issue(
                            names.stream().map(name -> "DNS:" + name).toList()) + " }\n");
        }
        commands.writeList(HOSTS, host -> "https://h" + host + ".bench.test:" + port + "/page");
        String options = "--cacert " + certificates.roots() + " --resolve *:" + port + ":127.0.0.1 ";
        String urls = "https://h[1-" + HOSTS + "].bench.test:" + port + "/page";
        try (var _ = new Nginx(commands.folder(), servers.toString())) {
            commands.raceAndDraw(
                    "4,000 new TLS hosts",
                    3,
                    new Entrant("weft fetch", () -> commands.fetch(options + "--concurrency=64", HOSTS, PAGE)),
                    new Entrant(
                            "curl -Z",
                            () -> commands.bodies(Commands.CURL + options + urls, (long) HOSTS * PAGE.length())));
        }
    }
}
