package weft.bench;

import static weft.bench.Processes.require;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A list in which every row has a name of its own, behind the system's resolver and a {@link NameServer}. */
@Command(
        name = "names",
        description = "Fetches a list of many host names behind a slow resolver, beside curl. Needs root.")
final class NamesBenchmark implements Callable<Integer> {
    private static final String INSIDE = "WEFT_NAMES_FOLDER";

    private static final String SET_UP = "ip link set lo up && mount --bind \"$0\" /etc/resolv.conf && exec \"$@\"";

    @Option(names = "--names", description = "Default: ${DEFAULT-VALUE}")
    int names = 10_000;

    @Option(names = "--rate", description = "The queries a second that the resolver takes. Default: ${DEFAULT-VALUE}")
    int rate = 3000;

    @Option(names = "--outage", description = "The seconds for which every query fails.")
    int outage;

    @Option(names = "--no-peers", description = "Leaves curl out.")
    boolean noPeers;

    @Override
    public Integer call() throws Exception {
        String inside = System.getenv(INSIDE);
        if (inside != null) {
            race(new Commands(Path.of(inside), new Chart()));
            return 0;
        }
        Path folder = Files.createTempDirectory("weft-names");
        try {
            new Commands(folder, new Chart()).prepare();
            return runInOwnNetwork(folder);
        } finally {
            PathUtils.deleteDirectory(folder);
        }
    }

    /** Only there can the system's resolver be pointed at ours. */
    private int runInOwnNetwork(Path folder) throws Exception {
        Path settings = Files.writeString(folder.resolve("resolv.conf"), "nameserver 127.0.0.1\n");
        List<String> java = Processes.javaCommand(
                Bench.class.getName(),
                "names",
                "--names=" + names,
                "--rate=" + rate,
                "--outage=" + outage,
                "--no-peers=" + noPeers);
        java.add(1, "-Dweft.launcher=" + System.getProperty("weft.launcher"));
        List<String> command = new ArrayList<>(List.of("unshare", "-nm", "sh", "-c", SET_UP, settings.toString()));
        command.addAll(java);
        ProcessBuilder process = new ProcessBuilder(command).inheritIO();
        process.environment().put(INSIDE, folder.toString());
        return Processes.start(process).waitFor();
    }

    private void race(Commands commands) throws Exception {
        try (Nginx nginx = new Nginx(commands.folder())) {
            commands.writeList(names, row -> nginx.origin().replace("127.0.0.1", nameOf(row)) + "/small");
            List<String> urls = Files.readAllLines(commands.list());
            long live = urls.stream().filter(url -> url.contains("//live.")).count();

            double ours = time(commands, commands.weft(""));
            try (Stream<String> records = Files.lines(commands.out())) {
                String hash = ListBenchmark.sha256(Nginx.SMALL);
                long lost = live - records.filter(line -> line.contains(hash)).count();
                IO.println("weft fetch: %.1f s, and %d of %d live rows lost".formatted(ours, lost, live));
                require(lost == 0, "weft missed bodies");
            }
            if (!noPeers) {
                Path list = Files.write(
                        commands.folder().resolve("curl"),
                        urls.stream().map(url -> "url = " + url).toList());
                double theirs =
                        time(commands, Commands.CURL + "--parallel-max 256 --connect-timeout 10 --retry 2 -K " + list);
                long lost = live - Files.size(commands.out()) / Nginx.SMALL.length();
                IO.println("curl -Z: %.1f s, and %d lost. Weft is %.2fx".formatted(theirs, lost, theirs / ours));
            }
        }
    }

    private double time(Commands commands, String command) throws Exception {
        try (var _ = new NameServer(rate, outage)) {
            return commands.time("0", command);
        }
    }

    private static String nameOf(int row) {
        String fate = row % 20 == 0 ? "silent" : row % 20 == 10 ? "gone" : "live";
        return fate + ".site" + row + ".test";
    }
}
