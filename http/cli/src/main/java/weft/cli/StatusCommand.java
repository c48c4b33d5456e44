package weft.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import weft.cli.report.StatusText;
import weft.crawl.CrawlDatabase;
import weft.crawl.Status;
import weft.store.JsonLines;
import weft.store.OutputFile;

@Command(
        name = "status",
        description = "Show a crawl's counts, rate, errors and skips, also while it runs.",
        sortOptions = false)
final class StatusCommand implements Runnable {
    @Mixin
    DatabaseOption database = new DatabaseOption();

    @Option(names = "--json", description = "Print one JSON object.")
    boolean asJson;

    @Override
    public void run() {
        try (CrawlDatabase crawl = CrawlDatabase.open(database.location);
                OutputFile out = OutputFile.standardOutput()) {
            Status status = crawl.status();
            byte[] text = asJson
                    ? JsonLines.of(List.of(status), StatusCommand::write)
                    : (StatusText.of(status, database.asTyped()) + System.lineSeparator()).getBytes(UTF_8);
            out.append(stream -> stream.write(text));
        }
    }

    private static void write(Status status, JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeNumberField("pages", status.pages());
        json.writeNumberField("new", status.waiting());
        json.writeNumberField("working", status.working());
        json.writeNumberField("done", status.done());
        json.writeNumberField("failed", status.failed());
        json.writeNumberField("per_second", Math.round(status.perSecond() * 100) / 100.0);
        json.writeStringField(
                "last_active", status.lastActive().map(Instant::toString).orElse(null));
        write("errors", status.errors(), json);
        write("skips", status.skips(), json);
        if (status.changes().isPresent()) {
            Status.Changes changes = status.changes().get();
            json.writeObjectFieldStart("changes");
            json.writeNumberField("new", changes.added());
            json.writeNumberField("changed", changes.changed());
            json.writeNumberField("gone", changes.gone());
            json.writeEndObject();
        }
        json.writeEndObject();
    }

    private static void write(String field, List<Status.Count> counts, JsonGenerator json) throws IOException {
        json.writeObjectFieldStart(field);
        for (Status.Count count : counts) {
            json.writeNumberField(count.cause(), count.urls());
        }
        json.writeEndObject();
    }
}
