package weft.cli;

import java.util.stream.Stream;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import weft.crawl.CrawlException;

/** The entry point. The launcher handles {@code example} and {@code run} itself. */
@Command(
        name = "weft",
        description = "Plain blocking Java, run concurrently on one thread.",
        subcommands = {
            FetchCommand.class,
            CrawlCommand.class,
            StatusCommand.class,
            ExportCommand.class,
            Main.Completion.class
        },
        footer = {
            "  example [NAME [ARG...]]    Run an example, or list them.",
            "  run Program.java [ARG...]  Run a source file with Weft on the class path."
        })
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Main() {}

    public static void main(String[] args) {
        System.exit(run(args));
    }

    static int run(String... args) {
        return new CommandLine(new Main())
                .setExpandAtFiles(false)
                .setParameterExceptionHandler(Main::badUsage)
                .setExecutionExceptionHandler(Main::failed)
                .execute(args);
    }

    private static int badUsage(ParameterException e, String[] args) {
        CommandLine command = e.getCommandLine();
        say(Secrets.hideInUrls(String.valueOf(e.getMessage())).replaceAll("(?i)(password=)[^&\\s']*", "$1***"));
        command.getErr().println("Try '" + command.getCommandSpec().qualifiedName() + " --help'.");
        return Failure.BAD_INPUT;
    }

    private static int failed(Exception e, CommandLine command, ParseResult unused) throws Exception {
        if (!((e instanceof CrawlException crawl ? Failure.of(crawl) : e) instanceof Failure failure)) {
            throw e;
        }
        if (!String.valueOf(failure.getMessage()).isEmpty()) {
            say(String.valueOf(failure.getMessage()));
        }
        return failure.exitStatus();
    }

    /** A message may quote a list, whose text must not steer the terminal. */
    static void say(String message) {
        System.err.println("weft: " + printable(message));
    }

    static String printable(String text) {
        return text.replaceAll("[\\p{Cc}&&[^\n]]", "?");
    }

    @Command(name = "completion", description = "Print a script for bash or zsh: source <(weft completion)")
    static final class Completion implements Runnable {
        @Override
        public void run() {
            CommandLine weft = new CommandLine(new Main());
            Stream.of("example", "run").forEach(name -> weft.addSubcommand(name, CommandSpec.create()));
            System.out.print(AutoComplete.bash("weft", weft));
        }
    }
}
