package weft.cli;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import weft.cli.report.Failure;
import weft.store.FetchJobBuilder;

/** The options that say what to keep, and where. */
final class OutputOptions {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Where the records go (standard output).")
    @Nullable
    Path output;

    @Option(names = "--dir", paramLabel = "DIR", description = "Store the bodies of 2xx responses in this folder.")
    @Nullable
    Path dir;

    @Option(
            names = "--warc",
            paramLabel = "FILE",
            description = "Archive every request and response. A name in .gz compresses.")
    @Nullable
    Path warc;

    @Option(
            names = {"-I", "--head"},
            description = "Ask for the headers alone.")
    boolean head;

    @Option(names = "--resume", description = "Fetch only the rows that have no record in the output yet.")
    boolean resume;

    @Option(
            names = "--retry-failed",
            description = "Resume, and replace the records that have an error, a retryable status, 401, 403 or 407.")
    boolean retryFailed;

    @Option(names = "--overwrite", description = "Replace the outputs if they exist.")
    boolean overwrite;

    /** Null for the standard output. */
    @Nullable
    Path records() {
        return String.valueOf(output).equals("-") ? null : output;
    }

    /** How to finish this run, if it is cut short and can be resumed. */
    String resumeOption() {
        if (retryFailed) {
            return "--retry-failed";
        }
        return overwrite ? "--resume in place of --overwrite" : "--resume";
    }

    void applyTo(FetchJobBuilder job) {
        if (String.valueOf(warc).equals("-")) {
            throw Failure.badInput("--warc needs the name of a file");
        }
        Optional.ofNullable(records()).ifPresent(job::records);
        Optional.ofNullable(dir).ifPresent(job::dir);
        Optional.ofNullable(warc).ifPresent(job::warc);
        if (head) {
            job.head();
        }
        if (resume) {
            job.resume();
        }
        if (retryFailed) {
            job.retryFailed();
        }
        if (overwrite) {
            job.overwrite();
        }
    }
}
