package weft.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import weft.cli.report.Failure;
import weft.crawl.CrawlDatabase;
import weft.crawl.FailedUrl;
import weft.crawl.Page;
import weft.crawl.TextOption;
import weft.store.BodyFolder;
import weft.store.JsonLines;
import weft.store.OutputFile;

@Command(
        name = "export",
        description = "Write a crawl's current pages, or its broken URLs, as JSON Lines.",
        sortOptions = false)
final class ExportCommand implements Runnable {
    @Mixin
    DatabaseOption database = new DatabaseOption();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Where the pages go (standard output).")
    Path output = Path.of("-");

    @Option(names = "--overwrite", description = "Replace the output if it exists.")
    boolean overwrite;

    @Option(names = "--raw", description = "Add each page's bytes, in Base64.")
    boolean raw;

    @Option(
            names = "--markdown",
            description = "Write the text as Markdown, with headings, lists, tables, code and links.")
    boolean markdown;

    @Option(names = "--main", description = "Leave navigation and other boilerplate out of the text.")
    boolean main;

    @Option(names = "--unique", description = "Leave out each page whose text an earlier one has.")
    boolean unique;

    @Option(
            names = "--failed",
            description = "In place of pages, list the broken URLs, each with a page that links to it.")
    boolean failed;

    /** The first half of each text's SHA-256. */
    private final Set<UUID> texts = new HashSet<>();

    @Override
    public void run() {
        if (failed && (raw || markdown || main || unique)) {
            throw Failure.badInput("--failed lists URLs, which have no text for --raw, --markdown, --main or --unique");
        }
        boolean toFile = !output.toString().equals("-");
        database.refuseAs(output, "the output");
        if (toFile && Files.isRegularFile(output) && !overwrite) {
            throw Failure.badInput(output + " exists. Pass --overwrite to replace it");
        }
        try (CrawlDatabase crawl = CrawlDatabase.open(database.location);
                OutputFile out = toFile ? OutputFile.open(output) : OutputFile.standardOutput()) {
            out.truncate(0);
            if (failed) {
                crawl.failures()
                        .forEach(url ->
                                out.append(stream -> stream.write(JsonLines.of(List.of(url), ExportCommand::write))));
            } else {
                crawl.pages().forEach(page -> export(page, out));
            }
        }
    }

    /** Copies of a page have links of their own, so it is their plain text that is compared. */
    private void export(Page page, OutputFile out) {
        String plain = markdown && !unique ? "" : textOf(page, false);
        if (!unique || plain.isEmpty() || isNew(plain)) {
            String text = markdown ? textOf(page, true) : plain;
            out.append(stream -> writeLine(page, text, stream));
        }
    }

    private String textOf(Page page, boolean asMarkdown) {
        return page.extract(Stream.of(TextOption.values())
                .filter(option -> option == TextOption.MAIN ? main : asMarkdown)
                .toArray(TextOption[]::new));
    }

    private boolean isNew(String text) {
        String hash = BodyFolder.sha256(text.getBytes(UTF_8));
        return texts.add(
                new UUID(HexFormat.fromHexDigitsToLong(hash, 0, 16), HexFormat.fromHexDigitsToLong(hash, 16, 32)));
    }

    private static void write(FailedUrl url, JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeStringField("url", url.url());
        json.writeObjectField("status", url.status() == 0 ? null : url.status());
        json.writeObjectFieldStart("error");
        json.writeStringField("code", Objects.requireNonNullElse(url.error(), "status"));
        json.writeStringField(
                "message", Objects.requireNonNullElse(url.message(), "The server answered " + url.status()));
        json.writeEndObject();
        json.writeStringField("found_on", url.foundOn());
        json.writeEndObject();
    }

    /** A line can be several times the size of its page, so it is not put together in memory. */
    private void writeLine(Page page, String text, OutputStream out) throws IOException {
        try (JsonGenerator json =
                JsonLines.FACTORY.createGenerator(out).disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)) {
            write(page, text, json);
            json.writeRaw('\n');
        }
    }

    private void write(Page page, String text, JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeStringField("url", page.url());
        json.writeNumberField("status", page.status());
        json.writeStringField("title", page.title());
        json.writeStringField("text", text);
        json.writeStringField(
                "fetched_at", page.fetchedAt().truncatedTo(ChronoUnit.SECONDS).toString());
        json.writeNumberField("depth", page.depth());
        json.writeStringField("content_type", page.contentType().isEmpty() ? null : page.contentType());
        json.writeStringField("charset", page.charset().name());
        json.writeNumberField("bytes", page.raw().length);
        json.writeStringField("sha256", BodyFolder.sha256(page.raw()));
        json.writeStringField("file", page.file());
        if (raw) {
            json.writeBinaryField("raw", page.raw());
        }
        json.writeEndObject();
    }
}
