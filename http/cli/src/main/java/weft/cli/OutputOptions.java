package weft.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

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

    boolean keepsBodyOf(int status) {
        return status / 100 == 2 && !head;
    }

    boolean resumes() {
        return resume || retryFailed;
    }

    boolean canResume() {
        Path records = records();
        return records != null && (!Files.exists(records) || Files.isRegularFile(records));
    }

    /** How to finish this run, if it is cut short and {@link #canResume}. */
    String resumeOption() {
        if (retryFailed) {
            return "--retry-failed";
        }
        return overwrite ? "--resume in place of --overwrite" : "--resume";
    }

    /** Finds every mistake that it can before any file is touched. */
    void check(@Nullable Path list) {
        Path records = records();
        if (resumes() && overwrite) {
            throw Failure.badInput("--overwrite cannot go with --resume or --retry-failed");
        }
        if (resumes() && !canResume()) {
            throw Failure.badInput("to resume needs the file of records: -o FILE");
        }
        if (String.valueOf(warc).equals("-")) {
            throw Failure.badInput("--warc needs the name of a file");
        }
        refuseIfSame(list, records, "the list and the output");
        refuseIfSame(list, warc, "the list and the archive");
        refuseIfSame(records, warc, "the output and the archive");
        Stream.of(records, warc).filter(Objects::nonNull).forEach(this::checkFile);
    }

    private void checkFile(Path file) {
        if (Files.isRegularFile(file) && !overwrite && !resumes()) {
            throw Failure.badInput(file + " exists. Pass " + (canResume() ? "--resume to go on with it, or " : "")
                    + "--overwrite to replace it");
        }
        Path folder = file.toAbsolutePath().normalize().getParent();
        boolean made = dir != null
                && folder != null
                && dir.toAbsolutePath().normalize().startsWith(folder);
        if (Files.isDirectory(file) || folder == null || !(made || Files.isDirectory(folder))) {
            throw Failure.cannotWrite(
                    "cannot write " + file + ": " + (Files.isDirectory(file) ? "it is a folder" : "no such folder"));
        }
    }

    static void refuseIfSame(@Nullable Path one, @Nullable Path other, String roles) {
        if (one != null && other != null && isSame(one, other)) {
            throw Failure.badInput(other + " is both " + roles);
        }
    }

    private static boolean isSame(Path one, Path other) {
        if (!Files.exists(one) || !Files.exists(other)) {
            return one.toAbsolutePath()
                    .normalize()
                    .equals(other.toAbsolutePath().normalize());
        }
        try {
            return Files.isRegularFile(one) && Files.isSameFile(one, other);
        } catch (IOException e) {
            throw Failure.cannotRead(one, e);
        }
    }
}
