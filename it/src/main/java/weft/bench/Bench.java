package weft.bench;

import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The entry point of {@code scripts/bench}. */
@Command(
        name = "scripts/bench",
        subcommands = {
            FetchBenchmark.class,
            ListBenchmark.class,
            NamesBenchmark.class,
            ManualBenchmark.class,
            CrawlBenchmark.class,
            SharedCrawlBenchmark.class,
            RealSiteBenchmark.class,
            TextBenchmark.class,
            SocketBenchmark.class,
            ConnectionsBenchmark.class,
            ChannelBenchmark.class,
            SimulationBenchmark.class,
            SearchBenchmark.class,
            FlowBenchmark.class,
            TubeBenchmark.class,
            ParkedBenchmark.class,
            CommandLine.HelpCommand.class
        })
public final class Bench {
    private Bench() {}

    public static void main(String[] args) {
        System.exit(new CommandLine(new Bench())
                .setExecutionExceptionHandler((e, command, _) -> {
                    command.getErr().println("bench: " + e.getMessage());
                    return 1;
                })
                .execute(args));
    }
}
