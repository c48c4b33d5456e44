package weft.cli.report;

import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The libraries' messages name builder methods. The command's users know those as options. */
public final class Flags {
    private static final Map<String, String> BY_METHOD = Map.ofEntries(
            Map.entry("addSeeds", "--add-seeds"),
            Map.entry("checksumColumn", "--checksum-column"),
            Map.entry("clear", "--clear"),
            Map.entry("dir", "--dir"),
            Map.entry("head", "--head"),
            Map.entry("keeper", "--dir"),
            Map.entry("nameColumn", "--name-column"),
            Map.entry("refresh", "--refresh"),
            Map.entry("refreshAll", "--refresh-all"),
            Map.entry("resendUnknown", "--resend-unknown"),
            Map.entry("sheet", "--sheet"),
            Map.entry("database", "--db"),
            Map.entry("encoding", "--encoding"),
            Map.entry("harmlessHeader", "--harmless-header"),
            Map.entry("headerHosts", "--header-host"),
            Map.entry("headerLine", "--header-line"),
            Map.entry("overwrite", "--overwrite"),
            Map.entry("plain", "--plain"),
            Map.entry("records", "-o"),
            Map.entry("resume", "--resume"),
            Map.entry("retryFailed", "--retry-failed"),
            Map.entry("urlColumn", "--url-column"));

    /** Its arguments are in quotes, or a word in capitals that stands for one. So a file named {@code resume(1).csv} is none. */
    private static final Pattern CALL = Pattern.compile(
            "(?<![^ ])(" + String.join("|", BY_METHOD.keySet()) + ")\\((|FILE|DIR|\"[^()]*\")\\)(?=$|[ ,:]|\\.( |$))");

    /** What a crawl keeps goes by the name of its option. */
    private static final Pattern SETTING = Pattern.compile("the setting '([a-z-]+)'");

    private Flags() {}

    /** Makes {@code headerHosts("a", "b")} into {@code --header-host a --header-host b}. */
    public static String forMethodsIn(String message) {
        return CALL.matcher(SETTING.matcher(message).replaceAll("--$1"))
                .replaceAll(call -> Matcher.quoteReplacement(optionsFor(call)));
    }

    private static String optionsFor(MatchResult call) {
        return Stream.of(call.group(2).replace("\"", "").split(", ", -1))
                .map(argument -> (BY_METHOD.get(call.group(1)) + " " + argument).strip())
                .collect(Collectors.joining(" "));
    }
}
