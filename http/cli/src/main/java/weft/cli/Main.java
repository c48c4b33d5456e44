package weft.cli;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The entry point. The launcher handles {@code example} and {@code run} itself. */
@Command(
        name = "weft",
        description = "Plain blocking Java, run concurrently on one thread.",
        subcommands = FetchCommand.class,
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
        System.exit(new CommandLine(new Main())
                .setExpandAtFiles(false)
                .setParameterExceptionHandler(Main::badUsage)
                .setExecutionExceptionHandler(Main::failed)
                .execute(args));
    }

    private static int badUsage(ParameterException e, String[] args) {
        CommandLine command = e.getCommandLine();
        command.getErr().println("weft: " + Secrets.hideInUrls(String.valueOf(e.getMessage())));
        command.getErr().println("Try '" + command.getCommandSpec().qualifiedName() + " --help'.");
        return Failure.BAD_INPUT;
    }

    private static int failed(Exception e, CommandLine command, ParseResult unused) throws Exception {
        if (!(e instanceof Failure failure)) {
            throw e;
        }
        command.getErr().println("weft: " + failure.getMessage());
        return failure.exitStatus();
    }
}
