package weft.cli;

import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;
import weft.cli.report.Failure;
import weft.cli.report.Messages;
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
            String first = shown(unmatched.getUnmatched().getFirst());
            return (first.startsWith("-") ? "Unknown option: '" : "Unmatched argument: '") + first + "'";
        }
        String message = String.valueOf(e.getMessage());
        for (String arg : Stream.of(args)
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList()) {
            message = message.replace("'" + arg + "'", "'" + shown(arg) + "'");
        }
        return message;
    }

    private static String shown(String arg) {
        Matcher name = NAME_BEFORE_VALUE.matcher(arg);
        return name.lookingAt() && name.end() < arg.length()
                ? name.group() + Secrets.HIDDEN
                : Secrets.hideInBrokenUrl(arg);
    }
}
