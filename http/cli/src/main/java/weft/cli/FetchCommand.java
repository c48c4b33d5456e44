package weft.cli;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import weft.http.Fetcher;
import weft.http.FetcherBuilder;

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
            "  weft fetch -i products.csv -o records.jsonl --dir images --resume",
            "  weft fetch -i urls.txt -o records.jsonl --retry-failed",
            "  weft fetch -i urls.txt --warc pages.warc.gz --delay 1",
            "",
            "Exit status: 0 every row got a status below 400; 1 some did not; 2 bad usage or",
            "input; 3 the output could not be written; 70 crashed; 130 interrupted."
        })
final class FetchCommand implements Callable<Integer> {
    /** Rows held back for busy hosts, in a temporary file, while others are sought further down the list. */
    private static final int LOOK_AHEAD = 2_000_000;

    @Mixin
    ListOptions list = new ListOptions();

    @Mixin
    OutputOptions output = new OutputOptions();

    @Option(
            names = {"-q", "--quiet"},
            description = "Show no progress and no summary.")
    boolean quiet;

    @Mixin
    NetworkOptions network = new NetworkOptions(6, Duration.ZERO, 10L << 30);

    private final Summary summary = new Summary();
    private @Nullable FutureTask<OptionalLong> counting;

    @Override
    public Integer call() throws Exception {
        list.check();
        output.check(list.input);
        Secrets secrets = Secrets.withQueryKeys();
        FetcherBuilder builder = Fetcher.builder()
                .concurrency(network.affordableConcurrency())
                .perHost(network.perHost)
                .delay(network.delay)
                .maxBodySize(network.maxFileSize)
                .lookAhead(LOOK_AHEAD);
        network.setUp(secrets).accept(builder);
        SecretOrigins.choose(network.namedHeaderHosts(), list, builder);
        if (output.resumes()) {
            list.makeRepeatable();
        }
        Rows firstPass = list.rows();
        if (!firstPass.hasNext() && firstPass.failure().isPresent()) {
            throw firstPass.failure().get();
        }
        try (Interruption interruption = new Interruption();
                var _ = RunLock.on(output.records());
                var _ = RunLock.on(output.warc)) {
            output.check(list.input); // Another run may have come and gone before the locks were taken.
            // The outputs come last, so that no mistake in the rest costs the user the files that they replace.
            Outputs outputs = openOutputs(secrets, firstPass);
            outputs.archive().ifPresent(builder::wireStep);
            Rows rows = output.resumes() ? list.rows() : firstPass;
            boolean finished = fetch(rows, builder, outputs, () -> total(firstPass), interruption);
            if (!quiet) {
                System.err.println(summary.report(notes(rows, finished), output.canResume()));
            }
            if (rows.failure().isPresent()) {
                throw withAdvice(rows.failure().get());
            }
            return finished ? summary.exitStatus() : Failure.INTERRUPTED;
        }
    }

    private Outputs openOutputs(Secrets secrets, Rows firstPass) {
        try {
            return new Outputs(output, secrets, output.resumes() ? firstPass : null, summary);
        } catch (IOException e) {
            throw Failure.cannotRead("the earlier run's files", e);
        }
    }

    /** Returns false if the run was interrupted. */
    private boolean fetch(
            Rows rows, FetcherBuilder builder, Outputs outputs, Supplier<OptionalLong> total, Interruption interruption)
            throws Exception {
        boolean live = Boolean.getBoolean("weft.stderr.terminal")
                && (output.records() != null || !Boolean.getBoolean("weft.stdout.terminal"));
        try (outputs;
                Fetcher fetcher = builder.build();
                var _ = quiet
                        ? null
                        : new Progress(summary::counts, "rows", total, fetcher::isWaitingForNetwork, live).start()) {
            FetchRun run = new FetchRun(fetcher, output.head ? "HEAD" : "GET", outputs);
            return interruption.run(() -> run.fetchAll(pending(rows, outputs)));
        } catch (IOException e) {
            throw Failure.cannotWrite("a temporary file in " + System.getProperty("java.io.tmpdir"), e);
        } catch (Failure e) {
            throw withAdvice(e);
        }
    }

    private Failure withAdvice(Failure failure) {
        return output.canResume()
                ? failure.followedBy("Once that is mended, go on with " + output.resumeOption())
                : failure;
    }

    private static Stream<Row> pending(Rows rows, Outputs outputs) {
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(rows, Spliterator.ORDERED), false)
                .filter(row -> !outputs.isDone(row));
    }

    /** A file is counted on a thread of its own, from when the count is first wanted. */
    private OptionalLong total(Rows firstPass) {
        if (firstPass.total().isEmpty() && list.isFile() && counting == null) {
            counting = new FutureTask<>(() -> {
                Rows pass = list.rows();
                pass.forEachRemaining(_ -> {});
                return pass.total();
            });
            Thread.ofPlatform().daemon().start(counting);
        }
        return counting != null && counting.state() == Future.State.SUCCESS ? counting.resultNow() : firstPass.total();
    }

    private List<String> notes(Rows rows, boolean finished) {
        List<String> notes = new ArrayList<>(rows.notes());
        if (output.dir == null && output.warc == null && !output.head) {
            notes.add("The bodies were not kept. --dir or --warc keeps them.");
        }
        if (!finished) {
            notes.add(
                    output.canResume()
                            ? "Interrupted. " + output.resumeOption() + " goes on from here."
                            : "Interrupted.");
        }
        return notes;
    }
}
