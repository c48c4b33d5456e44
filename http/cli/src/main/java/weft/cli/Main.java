package weft.cli;

import java.util.List;
import java.util.ResourceBundle;
import java.util.stream.Stream;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import weft.cli.launch.NativeCrypto;
import weft.cli.report.Failure;
import weft.cli.report.Messages;
import weft.crawl.CrawlException;
import weft.lists.ListException;
import weft.store.StoreException;

/** The entry point. The launcher handles {@code example} and {@code run} itself. */
@Command(
        name = "weft",
        description = "Plain blocking Java, run concurrently on one thread.",
        footer = {
            "  example [NAME [ARG...]]    Run an example, or list them.",
            "  run Program.java [ARG...]  Run a source file with Weft on the class path."
        })
public final class Main {
    private static final List<Class<?>> COMMANDS =
            List.of(FetchCommand.class, CrawlCommand.class, StatusCommand.class, ExportCommand.class, Completion.class);

    /** What the JVM puts for the bytes of an argument that it cannot decode. */
    private static final char UNDECODED = '\uFFFD';

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show the version.")
    boolean version;

    private Main() {}

    public static void main(String[] args) {
        Crash.endsTheJvm();
        if (Boolean.getBoolean("weft.native.crypto")) {
            var _ = NativeCrypto.install();
        }
        System.exit(run(args));
    }

    static int run(String... args) {
        for (int i = 0; i < args.length; i++) {
            if (args[i].indexOf(UNDECODED) >= 0) {
                Messages.say("argument " + (i + 1) + " is not text in the locale's encoding, "
                        + System.getProperty("native.encoding")
                        + ". Give it in UTF-8, with LC_ALL set to a UTF-8 locale that `locale -a` lists");
                return Failure.BAD_INPUT;
            }
        }
        return parserFor(args.length > 0 ? args[0] : "")
                .setExpandAtFiles(false)
                .setParameterExceptionHandler(UsageErrors::report)
                .setExecutionExceptionHandler(Main::failed)
                .execute(args);
    }

    /** picocli takes a good part of a short run, so it is shown only the command that is named, and no types but ours. */
    private static CommandLine parserFor(String name) {
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        List<Class<?>> named = COMMANDS.stream()
                .filter(command -> command.getAnnotation(Command.class).name().equals(name))
                .toList();
        CommandLine weft = new CommandLine(new Main());
        (named.isEmpty() ? COMMANDS : named).forEach(weft::addSubcommand);
        Stream.concat(Stream.of(weft), weft.getSubcommands().values().stream())
                .forEach(each -> each.getCommandSpec().versionProvider(Main::version));
        return weft;
    }

    private static String[] version() {
        return new String[] {
            "weft " + ResourceBundle.getBundle("weft.cli.build").getString("version") + " (Java " + Runtime.version()
                    + ")"
        };
    }

    private static int failed(Exception e, CommandLine command, ParseResult unused) {
        return switch (e) {
            case Failure known -> report(known);
            case ListException list -> report(Failure.of(list));
            case StoreException store -> report(Failure.of(store));
            case CrawlException crawl -> report(Failure.of(crawl));
            default -> Crash.report(e);
        };
    }

    private static int report(Failure failure) {
        if (!String.valueOf(failure.getMessage()).isEmpty()) {
            Messages.say(String.valueOf(failure.getMessage()));
        }
        return failure.exitStatus();
    }

    @Command(name = "completion", description = "Print a script for bash or zsh: source <(weft completion)")
    static final class Completion implements Runnable {
        @Override
        public void run() {
            CommandLine weft = parserFor("");
            Stream.of("example", "run").forEach(name -> weft.addSubcommand(name, CommandSpec.create()));
            System.out.print(AutoComplete.bash("weft", weft));
        }
    }
}
