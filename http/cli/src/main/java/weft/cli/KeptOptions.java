package weft.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import weft.cli.curl.CurlSyntax;
import weft.cli.report.Failure;
import weft.crawl.CrawlDatabase;
import weft.crawl.CrawlerBuilder;
import weft.http.Request;
import weft.store.Secrets;

/**
 * Gives a crawl the options of its earlier runs, unless it changes or clears them. {@code --insecure} is not among them,
 * since a check of certificates that was once waived must not stay off unseen.
 */
final class KeptOptions {
    /** The crawler keeps these itself. */
    private static final List<String> OF_CRAWLER = List.of(
            "depth",
            "max-pages",
            "include",
            "exclude",
            "list-pattern",
            "page-pattern",
            "follow-repeats",
            "no-parent",
            "no-cookies",
            "files",
            "check-links",
            "check-anchors",
            "ignore-noindex",
            "ignore-nofollow",
            "dir",
            "concurrency",
            "per-host",
            "delay",
            "max-filesize",
            "secrets");

    /** These are kept as they were typed, but for the paths, which are made absolute. */
    private static final List<String> OF_COMMAND = List.of(
            "warc",
            "user-agent",
            "header-host",
            "harmless-header",
            "keep-cookies",
            "proxy",
            "resolve",
            "cacert",
            "connect-timeout",
            "idle-timeout",
            "max-time",
            "limit-rate",
            "retry",
            "max-redirs");

    /** What the crawler notes of a run's secrets, and what --warc implies. */
    private static final List<String> NOT_OPTIONS = List.of("secrets", "secret-hosts", "assets");

    /** Kept header by header, since the secret ones come again with every run. */
    private static final String HEADER = "header";

    @Option(
            names = "--clear",
            paramLabel = "NAME",
            split = ",",
            description =
                    "Drop an option of earlier runs, such as depth, exclude or dir; or secrets, to go on without them.")
    List<String> cleared = new ArrayList<>();

    @Spec(Spec.Target.MIXEE)
    @Nullable
    CommandSpec command;

    /** What earlier runs have left, and this one does not clear. */
    private final Map<String, List<String>> earlier = new TreeMap<>();

    /** Sets the command's options as if the kept ones had been typed. */
    void restoreFrom(String location) throws Exception {
        cleared.replaceAll(KeptOptions::checkedName);
        CrawlDatabase.openIfBegun(location).ifPresent(database -> {
            try (database) {
                earlier.putAll(database.settings());
            }
        });
        earlier.keySet().removeAll(cleared);
        for (String name : earlier.keySet()) {
            if (!isGiven(name) && (OF_COMMAND.contains(name) || name.equals("dir") || name.equals("concurrency"))) {
                option(name).setValue(parse(option(name), earlier.get(name)));
            }
        }
    }

    /** Passes on only what was typed, so that no default takes the place of a kept value. */
    void applyTo(CrawlerBuilder builder, NetworkOptions network) {
        cleared.forEach(builder::clear);
        builder.capConcurrency(network.affordableConcurrency());
        if (isGiven("concurrency")) {
            builder.concurrency(network.concurrency);
        }
        if (isGiven("per-host")) {
            builder.perHost(network.perHost);
        }
        if (isGiven("delay")) {
            builder.delay(network.delay);
        }
        if (isGiven("max-filesize")) {
            builder.maxPageSize((int) network.maxFileSize);
        }
        OF_COMMAND.stream().filter(this::isGiven).forEach(name -> builder.remember(name, toKeep(name)));
        if (network.proxy != null && network.proxy.contains("@")) {
            builder.usesSecret("the proxy's password");
        }
        builder.headerHosts(network.namedHeaderHosts().toArray(String[]::new));
        applyHeaders(builder, network);
    }

    boolean isGiven(String name) {
        return Objects.requireNonNull(command).commandLine().getParseResult().hasMatchedOption("--" + name);
    }

    boolean checksLinks() {
        return Stream.of("check-links", "check-anchors").anyMatch(name -> isGiven(name) || earlier.containsKey(name));
    }

    boolean clearsAny() {
        return !cleared.isEmpty();
    }

    /** The options that hold without having been typed. */
    Optional<String> describe() {
        String options = earlier.entrySet().stream()
                .filter(setting -> !isGiven(setting.getKey()) && !NOT_OPTIONS.contains(setting.getKey()))
                .flatMap(setting -> setting.getValue().stream().map(value -> describe(setting.getKey(), value)))
                .collect(Collectors.joining(" "));
        return options.isEmpty() ? Optional.empty() : Optional.of("kept from earlier runs: " + options);
    }

    private String describe(String name, String value) {
        return option(name) != null && option(name).type() == boolean.class
                ? "--" + name
                : "--" + name + " " + (value.matches("[\\w./:-]+") ? value : "'" + value + "'");
    }

    private void applyHeaders(CrawlerBuilder builder, NetworkOptions network) {
        List<String> given = CurlSyntax.headerLines(network.headers, null);
        List<String> lines = new ArrayList<>(earlier.getOrDefault(HEADER, List.of()));
        lines.removeIf(line -> CurlSyntax.mentions(given, nameIn(line))
                || (isGiven("user-agent") && nameIn(line).equalsIgnoreCase("user-agent")));
        lines.addAll(given);
        network.headers = lines;
        Map<Boolean, List<String>> bySecrecy =
                lines.stream().collect(Collectors.partitioningBy(line -> isSecret(line, network.harmlessHeaders)));
        bySecrecy.getOrDefault(true, List.of()).forEach(line -> builder.usesSecretHeader(nameIn(line)));
        builder.remember(HEADER, bySecrecy.getOrDefault(false, List.of()));
    }

    /** A line such as {@code Accept:} only takes a header away. A harmless header may still have a URL with a secret. */
    private static boolean isSecret(String line, List<String> harmless) {
        String name = nameIn(line);
        String value = line.substring(Math.min(name.length() + 1, line.length()));
        if (!Secrets.hideInText(value).equals(value)) {
            return true;
        }
        return Request.isSecret(name)
                && harmless.stream().noneMatch(name::equalsIgnoreCase)
                && !line.strip().equals(name + ":");
    }

    private static String nameIn(String headerLine) {
        return headerLine.split("[:;]", 2)[0];
    }

    private List<String> toKeep(String name) {
        OptionSpec option = option(name);
        Object value = option.getValue();
        List<String> typed = option.stringValues();
        if (value instanceof Path path) {
            return List.of(path.toAbsolutePath().toString());
        }
        if (value instanceof Boolean set) {
            return set ? List.of("true") : List.of();
        }
        // An @ follows a password, and a * would give the secret headers to seeds that come later.
        boolean unsafe = (name.equals("proxy") || name.equals("header-host"))
                && typed.stream().anyMatch(text -> text.contains("@") || text.contains("*"));
        return unsafe ? List.of() : typed;
    }

    private static Object parse(OptionSpec option, List<String> values) throws Exception {
        if (option.isMultiValue()) {
            return new ArrayList<>(values);
        }
        String text = values.getFirst();
        if (option.converters().length > 0) {
            return option.converters()[0].convert(text);
        }
        if (option.type() == Path.class) {
            return Path.of(text);
        }
        return option.type() == boolean.class ? Boolean.valueOf(text) : text;
    }

    private OptionSpec option(String name) {
        return Objects.requireNonNull(command).findOption("--" + name);
    }

    private static String checkedName(String typed) {
        String name = typed.replaceFirst("^--", "");
        List<String> names = Stream.of(OF_CRAWLER, OF_COMMAND, List.of(HEADER))
                .flatMap(List::stream)
                .sorted()
                .toList();
        if (!names.contains(name)) {
            throw Failure.badInput("--clear takes one of " + String.join(", ", names));
        }
        return name;
    }
}
