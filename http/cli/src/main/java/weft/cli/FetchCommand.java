package weft.cli;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import weft.cli.curl.CurlSyntax;
import weft.cli.report.Failure;
import weft.cli.report.Flags;
import weft.cli.report.JobProgress;
import weft.cli.report.Progress;
import weft.cli.report.Summary;
import weft.http.FetcherBuilder;
import weft.lists.ListException;
import weft.store.BodyTemplate;
import weft.store.FetchJob;
import weft.store.FetchJobBuilder;
import weft.store.StoreException;

@Command(
        name = "fetch",
        description = "Fetch many URLs at once, and write a JSON record for each.",
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpAutoWidth = true,
        footerHeading = "%nExamples:%n",
        footer = {
            "  weft fetch https://example.com/ example.org/about",
            "  weft fetch -i urls.txt -o records.jsonl --concurrency 1000",
            "  weft fetch -i products.csv -o records.jsonl --dir images --resume",
            "  weft fetch -i urls.txt -o records.jsonl --retry-failed",
            "  weft fetch -i files.xlsx --dir data --name-column name --checksum-column md5",
            "  weft fetch -i users.csv 'https://api.test/users/{id}' --body -o out.csv",
            "  weft fetch -i urls.txt --warc pages.warc.gz --delay 1",
            "",
            "Exit status: 0 every row got a status below 400; 1 some did not; 2 bad usage or",
            "input; 3 the output could not be written; 70 crashed; 130 interrupted."
        })
final class FetchCommand implements Callable<Integer> {
    private static final int FEW_URLS = 8;

    @Parameters(
            paramLabel = "URL",
            description = "URLs to fetch; one without a scheme means https. With -i, one URL may have {column} in it.")
    List<String> urls = new ArrayList<>();

    @Mixin
    ListOptions list = new ListOptions();

    @Mixin
    OutputOptions output = new OutputOptions();

    @Mixin
    CallOptions request = new CallOptions();

    @Mixin
    LoginOptions login = new LoginOptions();

    @Option(
            names = {"-q", "--quiet", "-s", "--silent"},
            description = "Show no progress and no summary.")
    boolean quiet;

    @Mixin
    NetworkOptions network = new NetworkOptions(6, Duration.ZERO, 10L << 30);

    @Spec
    @SuppressWarnings("NullAway.Init") // picocli sets it.
    CommandSpec spec;

    private final Summary summary = new Summary();

    @Override
    public Integer call() throws Exception {
        if (list.readsStandardInput() && request.readsStandardInput()) {
            throw Failure.badInput("the list and the body cannot both come from the standard input");
        }
        if (output.head && request.method != null) {
            throw Failure.badInput("--head and -X contradict each other");
        }
        network.headers = CurlSyntax.headerLines(network.headers, null);
        Optional<BodyTemplate> body = request.takeBody(network.headers, list.input != null);
        FetchJobBuilder builder =
                FetchJob.of(list.list(urls, body.map(BodyTemplate::columns).orElse(List.of())));
        body.ifPresent(builder::body);
        request.applyTo(builder);
        login.applyTo(builder, network.headers);
        builder.fetcher(this::setLimits).fetcher(network.setUp()).onRecord(summary);

        output.applyTo(builder);
        try (Interruption interruption = new Interruption()) {
            return fetch(builder.open(), interruption);
        }
    }

    private void setLimits(FetcherBuilder fetcher) {
        fetcher.concurrency(concurrency())
                .perHost(network.perHost)
                .delay(network.delay)
                .maxBodySize(network.maxFileSize);
    }

    private int concurrency() {
        if (list.input == null) { // Reading the limit on open files would add much to so short a run.
            return urls.size() <= FEW_URLS ? network.concurrency : network.affordableConcurrency();
        }
        boolean chosen = spec.commandLine().getParseResult().hasMatchedOption("--concurrency");
        return chosen ? network.affordableConcurrency() : NetworkOptions.concurrencyForList();
    }

    private int fetch(FetchJob job, Interruption interruption) throws Exception {
        boolean finished;
        try (job;
                var _ = quiet ? null : progressOf(job).start()) {
            finished = interruption.run(job::run);
        } catch (ListException brokenFurtherDown) {
            report(job, true);
            throw withAdvice(job, Failure.of(brokenFurtherDown));
        } catch (StoreException e) {
            throw withAdvice(job, Failure.of(e));
        }
        report(job, finished);
        return finished ? summary.exitStatus() : Failure.INTERRUPTED;
    }

    private Progress progressOf(FetchJob job) {
        boolean live = Boolean.getBoolean("weft.stderr.terminal")
                && (output.records() != null || !Boolean.getBoolean("weft.stdout.terminal"));
        return new Progress(new JobProgress(job, summary), "rows", live);
    }

    private Failure withAdvice(FetchJob job, Failure failure) {
        return job.canResume()
                ? failure.followedBy("Once that is mended, go on with " + output.resumeOption())
                : failure;
    }

    private void report(FetchJob job, boolean finished) {
        if (quiet) {
            return;
        }
        List<String> notes = new ArrayList<>();
        job.notes().forEach(note -> notes.add(note.text(Flags::of)));
        if (output.dir == null && output.warc == null && !output.head && !output.body) {
            notes.add("The bodies were not kept. --dir, --warc or --body keeps them.");
        }
        if (!finished) {
            notes.add(
                    job.canResume() ? "Interrupted. " + output.resumeOption() + " goes on from here." : "Interrupted.");
        }
        System.err.println(summary.report(notes, job.canResume()));
    }
}
