package weft.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import weft.cli.report.Failure;
import weft.crawl.CrawlDatabase;
import weft.crawl.Page;
import weft.store.BodyFolder;
import weft.store.JsonLines;
import weft.store.OutputFile;

@Command(name = "export", description = "Write a crawl's current pages as JSON Lines.", sortOptions = false)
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

    @Override
    public void run() {
        boolean toFile = !output.toString().equals("-");
        database.refuseAs(output, "the output");
        if (toFile && Files.isRegularFile(output) && !overwrite) {
            throw Failure.badInput(output + " exists. Pass --overwrite to replace it");
        }
        try (CrawlDatabase crawl = CrawlDatabase.open(database.location);
                OutputFile out = toFile ? OutputFile.open(output) : OutputFile.standardOutput()) {
            out.truncate(0);
            crawl.pages().forEach(page -> out.append(stream -> writeLine(page, stream)));
        }
    }

    /** A line can be several times the size of its page, so it is not put together in memory. */
    private void writeLine(Page page, OutputStream out) throws IOException {
        try (JsonGenerator json =
                JsonLines.FACTORY.createGenerator(out).disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)) {
            write(page, json);
            json.writeRaw('\n');
        }
    }

    private void write(Page page, JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeStringField("url", page.url());
        json.writeNumberField("status", page.status());
        json.writeStringField("title", page.title());
        json.writeStringField("text", page.text());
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
