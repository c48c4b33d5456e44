package weft.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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
            description = "Where the records go (standard output). NAME.csv gets a table.")
    @Nullable
    Path output;

    @Option(names = "--dir", paramLabel = "DIR", description = "Store the bodies of 2xx responses in this folder.")
    @Nullable
    Path dir;

    @Option(
            names = "--name-column",
            paramLabel = "COLUMN",
            description = "The column that names each row's file in --dir.")
    @Nullable
    String nameColumn;

    @Option(
            names = "--checksum-column",
            paramLabel = "COLUMN",
            description = "The column with each body's SHA-256, SHA-1 or MD5.")
    @Nullable
    String checksumColumn;

    @Option(names = "--body", description = "Put each response's text in its record, up to 1 MiB.")
    boolean body;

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

    @Option(names = "--accept-any", description = "Take any 2xx response as success, even a sign-in page or a 202.")
    boolean acceptAny;

    @Option(
            names = "--hide-parameter",
            paramLabel = "NAME",
            description = "Hide this URL parameter's values in records and file names, as those of api_key are.")
    List<String> hiddenParameters = new ArrayList<>();

    @Option(names = "--resume", description = "Fetch only the rows that have no record in the output yet.")
    boolean resume;

    @Option(
            names = "--retry-failed",
            description = "Resume, and replace the records that have an error, a retryable status, 401, 403 or 407.")
    boolean retryFailed;

    @Option(names = "--resend-unknown", description = "Resume, and send again what may have been sent before a crash.")
    boolean resendUnknown;

    @Option(names = "--refresh", description = "Ask for every row again, conditionally, and say what has changed.")
    boolean refresh;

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
        if (refresh) {
            return "--refresh";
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
        Optional.ofNullable(nameColumn).ifPresent(job::nameColumn);
        Optional.ofNullable(checksumColumn).ifPresent(job::checksumColumn);
        try {
            hiddenParameters.forEach(job::hideParameter);
        } catch (IllegalArgumentException e) {
            throw Failure.badInput("--hide-parameter: " + e.getMessage());
        }
        if (acceptAny) {
            job.acceptAny();
        }
        if (body) {
            job.bodyInRecord();
        }
        if (resendUnknown) {
            job.resendUnknown();
        }
        if (refresh) {
            job.refresh();
        }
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
