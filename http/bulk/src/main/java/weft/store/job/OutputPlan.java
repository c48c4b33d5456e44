package weft.store.job;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.http.advice.Explanation;
import weft.http.advice.Setting;
import weft.store.OutputFile;
import weft.store.StoreException;
import weft.store.records.Baseline;
import weft.store.records.RecordFile;

/**
 * What a job is to keep, where, and what becomes of an earlier run's files.
 *
 * @param records null for the standard output
 */
public record OutputPlan(
        @Nullable Path records,
        @Nullable Path table,
        @Nullable Path dir,
        @Nullable Path warc,
        boolean resumes,
        boolean retryFailed,
        boolean resendUnknown,
        boolean refresh,
        boolean overwrite) {
    /** A name in .csv gets a table, and its records go beside it. But one that holds records already stays as it is. */
    public static @Nullable Path tableAt(@Nullable Path output, boolean goesOn) {
        boolean isTable = output != null
                && output.toString().toLowerCase(Locale.ROOT).endsWith(".csv")
                && !(goesOn && new RecordFile(output).looksLikeRecords());
        return isTable ? output : null;
    }

    public static Path recordsBeside(Path table) {
        return Path.of(table + ".jsonl");
    }

    public boolean canResume() {
        return records != null && (!Files.exists(records) || Files.isRegularFile(records));
    }

    /** Finds every mistake that it can before any file is touched. */
    public void check(@Nullable Path list) {
        if (String.valueOf(records).matches("(?i).*\\.xlsx?") && !resumes) {
            throw StoreException.refused(
                    "the output cannot be a workbook. A name in .csv gets a table that Excel opens");
        }
        if (resumes && overwrite) {
            throw StoreException.refused(
                    Setting.of("overwrite"),
                    " cannot go with ",
                    Setting.of("resume"),
                    ", ",
                    Setting.of("retryFailed"),
                    " or ",
                    Setting.of("refresh"));
        }
        if (resumes && !canResume()) {
            throw StoreException.refused(
                    "to " + (refresh ? "refresh" : "resume") + " needs the file of records: ", Setting.of("records"));
        }
        OutputFile.refuseIfSame(list, records, "the list and the output");
        OutputFile.refuseIfSame(list, warc, "the list and the archive");
        OutputFile.refuseIfSame(records, warc, "the output and the archive");
        OutputFile.refuseIfSame(list, table, "the list and the output");
        if (resumes
                && table != null
                && records != null
                && Files.exists(table)
                && !Files.exists(records)
                && !Files.exists(Baseline.underWay(records))) {
            throw StoreException.refused(
                    "cannot go on with " + table + " without its records, " + records + ". Use ",
                    Setting.of("overwrite"),
                    " to start afresh");
        }
        Stream.of(table, records, warc).filter(Objects::nonNull).forEach(this::checkFile);
    }

    private void checkFile(Path file) {
        if (Files.isRegularFile(file) && !overwrite && !resumes) {
            throw StoreException.refused(
                    file + " exists. Use ",
                    canResume() ? Explanation.of(Setting.of("resume"), " to go on with it, or ") : "",
                    Setting.of("overwrite"),
                    " to replace it");
        }
        Path folder = file.toAbsolutePath().normalize().getParent();
        boolean made = dir != null
                && folder != null
                && dir.toAbsolutePath().normalize().startsWith(folder);
        if (Files.isDirectory(file) || folder == null || !(made || Files.isDirectory(folder))) {
            throw new StoreException(
                    StoreException.Reason.CANNOT_WRITE,
                    "cannot write " + file + ": " + (Files.isDirectory(file) ? "it is a folder" : "no such folder"));
        }
    }
}
