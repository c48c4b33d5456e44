package weft.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import weft.cli.curl.CurlSyntax;
import weft.cli.report.Failure;
import weft.store.BodyTemplate;
import weft.store.FetchJobBuilder;

/** The options that say what each row's request is. */
final class CallOptions {
    private static final String FORM = "application/x-www-form-urlencoded";
    private static final String JSON = "application/json";

    @Option(
            names = {"-X", "--request"},
            paramLabel = "METHOD",
            description = "The method (GET, or POST with a body).")
    @Nullable
    String method;

    @Option(
            names = {"-d", "--data"},
            paramLabel = "TEXT",
            description = "A form to send, or @FILE. {column} is filled in from the row. Several are joined by &.")
    List<String> data = new ArrayList<>();

    @Option(
            names = "--json",
            paramLabel = "TEXT",
            description = "JSON to send, or @FILE. {column} is filled in from the row.")
    @Nullable
    String json;

    /**
     * Empty if nothing is to be sent. A Content-Type moves from the headers into the body.
     *
     * @param hasList without one there is nothing to fill in, and braces are only text
     */
    Optional<BodyTemplate> takeBody(List<String> headerLines, boolean hasList) {
        if (json == null && data.isEmpty()) {
            return Optional.empty();
        }
        if (json != null && !data.isEmpty()) {
            throw Failure.badInput("-d and --json contradict each other");
        }
        if (json != null && !CurlSyntax.mentions(headerLines, "accept")) {
            headerLines.add("Accept: " + JSON);
        }
        String type = CurlSyntax.takeHeader(headerLines, "content-type").orElse(json == null ? FORM : JSON);
        String text = json != null
                ? CurlSyntax.bodyPart(json, false)
                : data.stream()
                        .map(part -> CurlSyntax.bodyPart(part, type.startsWith(FORM)))
                        .collect(Collectors.joining("&"));
        try {
            return Optional.of(hasList ? BodyTemplate.of(type, text) : BodyTemplate.literal(type, text));
        } catch (IllegalArgumentException e) {
            throw Failure.badInput((json == null ? "-d: " : "--json: ") + e.getMessage());
        }
    }

    boolean readsStandardInput() {
        return "@-".equals(json) || data.contains("@-");
    }

    void applyTo(FetchJobBuilder job) {
        try {
            Optional.ofNullable(method).ifPresent(job::method);
        } catch (IllegalArgumentException e) {
            throw Failure.badInput("-X: " + e.getMessage());
        }
    }
}
