package weft.cli;

import java.io.File;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;
import weft.cli.curl.CurlFlags;
import weft.cli.report.Failure;
import weft.cli.report.Messages;
import weft.cli.report.Spelling;
import weft.store.Secrets;

/** Reports a bad command line. picocli quotes arguments, and one in the wrong place may well hold a secret. */
final class UsageErrors {
    /** An option with its value attached, a header, or curl's {@code user:password}. */
    private static final Pattern NAME_BEFORE_VALUE = Pattern.compile("--[^=\\s]*+[=\\s]|-\\p{Alpha}|[\\w.@-]++:(?!//)");

    private UsageErrors() {}

    static int report(ParameterException e, String[] args) {
        Messages.say(describe(e, args));
        System.err.println("Try '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return Failure.BAD_INPUT;
    }

    private static String describe(ParameterException e, String[] args) {
        if (e instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            // What follows an unknown option is probably its value.
            String first = unmatched.getUnmatched().getFirst();
            return (first.startsWith("-") ? "Unknown option: '" : "Unmatched argument: '") + shown(first) + "'"
                    + adviceFor(first, e.getCommandLine().getCommandSpec())
                            .map(advice -> ". " + advice)
                            .orElse("");
        }
        String message = String.valueOf(e.getMessage());
        for (String arg : Stream.of(args)
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList()) {
            message = message.replace("'" + arg + "'", "'" + shown(arg) + "'");
        }
        return message;
    }

    private static Optional<String> adviceFor(String argument, CommandSpec command) {
        if (argument.startsWith("--")) {
            String name = argument.split("=", 2)[0];
            return CurlFlags.adviceFor(name)
                    .or(() -> Spelling.nearest(name, command.optionsMap().keySet())
                            .map(UsageErrors::didYouMean));
        }
        if (argument.startsWith("-")) {
            Optional<String> unknown = argument.chars()
                    .skip(1)
                    .mapToObj(letter -> "-" + (char) letter)
                    .filter(flag -> command.findOption(flag) == null)
                    .findFirst();
            return command.findOption("-" + argument) != null
                    ? Optional.of(didYouMean("-" + argument))
                    : unknown.flatMap(CurlFlags::adviceFor);
        }
        if (command.subcommands().isEmpty()) {
            return Optional.empty();
        }
        return argument.contains(".")
                ? Optional.of(didYouMean(new File(argument).isFile() ? "weft fetch -i FILE" : "weft fetch URL"))
                : Spelling.nearest(argument, command.subcommands().keySet()).map(UsageErrors::didYouMean);
    }

    private static String didYouMean(String what) {
        return "Did you mean " + what + "?";
    }

    private static String shown(String arg) {
        Matcher name = NAME_BEFORE_VALUE.matcher(arg);
        return name.lookingAt() && name.end() < arg.length()
                ? name.group() + Secrets.HIDDEN
                : Secrets.hideInBrokenUrl(arg);
    }
}
