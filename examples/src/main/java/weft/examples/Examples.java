package weft.examples;

import java.util.Arrays;
import java.util.List;

/** Runs an example by its name. */
public final class Examples {
    private interface Program {
        void main(String[] args) throws Exception;
    }

    private record Example(String name, String arguments, String summary, Program program) {
        String usage() {
            return (name + " " + arguments).strip();
        }
    }

    private static final List<Example> ALL = List.of(
            new Example("spam-and-eggs", "[--serial]", "Two tasklets cook, and a channel serves", SpamAndEggs::main),
            new Example(
                    "reversed-md5",
                    "[--serial] [URL...]",
                    "Ordinary URL code, fetching all at once",
                    ReversedMd5::main),
            new Example("echo-server", "[--port N]", "A tasklet for each connection", EchoServer::main),
            new Example("columns", "", "Three tasklets take turns", Columns::main),
            new Example("counter", "", "The order of a hand-over, and the end of a daemon", Counter::main),
            new Example("pull-xml", "[FILE]", "SAX callbacks as a for loop", PullXml::main),
            new Example("sniff-format", "FILE...", "Two parsers share one pass over a stream", SniffFormat::main),
            new Example("factorial", "", "Recursion deeper than one stack", Factorial::main),
            new Example("offload", "", "Calls that really block, off the hub and on it", Offload::main),
            new Example("crawler-waits", "", "Idle workers poll, or wait to be told", CrawlerWaits::main),
            new Example(
                    "snapshot", "[--dir DIR] URL...", "A flow: pages, their assets, and a manifest", Snapshot::main),
            new Example(
                    "double-charge",
                    "[--seed TOKEN] [--fixed]",
                    "A search finds a retry that pays twice, shrinks it and shows it",
                    DoubleCharge::main),
            new Example(
                    "tube-server",
                    "[--port N] [--listen ADDRESS]",
                    "A job server with beanstalkd's protocol, in memory only",
                    TubeServer::main),
            new Example(
                    "batch-worker",
                    "[--host HOST] [--port N] [--tube NAME] [--jobs N] [--linger SECONDS] [--batches N]",
                    "Takes a tube-server's jobs in batches, without polling",
                    BatchWorker::main));

    private Examples() {}

    public static void main(String[] args) throws Exception {
        if (args.length == 0 || isHelp(args[0])) {
            ALL.forEach(example -> IO.println("%-16s%s".formatted(example.name(), example.summary())));
            return;
        }
        Example example = ALL.stream()
                .filter(known -> known.name().equals(args[0]))
                .findFirst()
                .orElse(null);
        if (example == null) {
            exitWith("there is no example '" + args[0] + "'. `weft example` lists them");
        } else if (args.length > 1 && isHelp(args[1])) {
            IO.println("Usage: weft example " + example.usage() + "\n" + example.summary());
        } else if (args.length > 1 && example.arguments().isEmpty()) {
            exitWith(example.name() + " takes no arguments");
        } else {
            try {
                example.program().main(Arrays.copyOfRange(args, 1, args.length));
            } catch (UsageException e) {
                exitWith(e.getMessage() + "\nUsage: weft example " + example.usage());
            } catch (BadInputException e) {
                exitWith(String.valueOf(e.getMessage()));
            }
        }
    }

    private static boolean isHelp(String argument) {
        return argument.equals("--help") || argument.equals("-h");
    }

    private static void exitWith(String message) {
        System.err.println("weft: " + message);
        System.exit(2);
    }
}
