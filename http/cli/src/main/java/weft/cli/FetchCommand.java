package weft.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import weft.Weft;
import weft.http.Fetcher;

@Command(
        name = "fetch",
        description = "Fetch many URLs at once, and write a JSON record for each.",
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpAutoWidth = true,
        footerHeading = "%nExamples:%n",
        footer = {
            "  weft fetch https://example.com/ example.org/about",
            "  weft fetch -i urls.txt -o records.jsonl --concurrency 200",
            "",
            "Exit status: 0 every row got a status below 400; 1 some did not; 2 bad usage or",
            "input; 3 the output could not be written; 130 interrupted."
        })
final class FetchCommand implements Callable<Integer> {
    @Parameters(paramLabel = "URL", description = "URLs to fetch. One without a scheme means https.")
    List<String> urls = new ArrayList<>();

    @Option(
            names = {"-i", "--input"},
            paramLabel = "FILE",
            description = "A list with one URL to a line, or - for standard input.")
    @Nullable
    Path input;

    @Option(names = "--encoding", paramLabel = "NAME", description = "The list's encoding (UTF-8, or what a BOM says).")
    Charset encoding = UTF_8;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Where the records go (standard output).")
    @Nullable
    Path output;

    @Option(names = "--overwrite", description = "Replace the output if it exists.")
    boolean overwrite;

    @Option(
            names = {"-q", "--quiet"},
            description = "Print no summary.")
    boolean quiet;

    @Mixin
    NetworkOptions network = new NetworkOptions();

    @Override
    public Integer call() throws Exception {
        if (urls.isEmpty() && input == null) {
            throw Failure.badInput("nothing to fetch. Give some URLs, or a list with -i FILE");
        }
        Summary summary = new Summary();
        Rows rows = Rows.open(urls, input, encoding);
        // The output comes last, so that no mistake in the rest costs the user the file that it replaces.
        try (Fetcher fetcher = network.fetcher();
                RecordWriter writer = openOutput()) {
            // A stall report is advice to a programmer, which the command's user could not act on.
            Weft.hub()
                    .stallThreshold(ChronoUnit.FOREVER.getDuration())
                    .run(() -> new FetchRun(fetcher, network.concurrency, writer, summary).fetchAll(rows));
        }
        if (!quiet) {
            System.err.println(summary);
        }
        if (rows.failure().isPresent()) {
            throw rows.failure().get();
        }
        return summary.allSucceeded() ? 0 : 1;
    }

    private RecordWriter openOutput() throws Failure {
        if (output == null || output.toString().equals("-")) {
            return new RecordWriter(new FileOutputStream(FileDescriptor.out), "the standard output");
        }
        try {
            boolean exists = Files.isRegularFile(output);
            if (exists && input != null && Files.exists(input) && Files.isSameFile(input, output)) {
                throw Failure.badInput(output + " is both the list and the output");
            }
            if (exists && !overwrite) {
                throw Failure.badInput(output + " exists. Pass --overwrite to replace it");
            }
            return new RecordWriter(Files.newOutputStream(output), output.toString());
        } catch (IOException e) {
            throw Failure.cannotWrite(output, e);
        }
    }
}
