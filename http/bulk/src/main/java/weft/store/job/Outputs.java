package weft.store.job;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weft.lists.Row;
import weft.lists.Rows;
import weft.store.OutputFile;
import weft.store.RecordListener;
import weft.store.RowStatus;
import weft.store.Secrets;
import weft.store.StoreException;
import weft.store.files.BodyFiles;
import weft.store.job.RecordFormat.Finished;
import weft.store.job.RecordFormat.Stored;
import weft.store.warc.ArchiveScan;
import weft.store.warc.ArchiveStep;

/**
 * All that a run writes. A row's body and its archive records are written before its record, so that whenever the run is
 * cut off, no record points to something that is missing.
 */
public final class Outputs implements AutoCloseable {
    private final OutputPlan plan;
    private final Secrets secrets;
    private final RecordListener listener;
    private final RecordFormat format;
    private final Resumption earlier = new Resumption();
    private final @Nullable BodyFiles bodies;
    private final List<OutputFile> files;
    private final OutputFile records;
    private @Nullable OutputFile replacements;
    private @Nullable ArchiveStep archive;

    private Outputs(
            OutputPlan plan, Secrets secrets, @Nullable Rows wholeList, RecordListener listener, List<OutputFile> files)
            throws IOException {
        this.files = files;
        this.plan = plan;
        this.secrets = secrets;
        this.listener = listener;
        this.format = new RecordFormat(secrets, plan.wording());
        Path path = plan.records();
        Path warc = plan.warc();
        // Nothing is changed until it is sure that the files are this list's.
        long recordsSize = path != null && wholeList != null ? Resumption.check(new RecordFile(path), wholeList) : 0;
        ArchiveScan archived = warc != null && wholeList != null ? ArchiveScan.of(warc) : null;

        Path dir = plan.dir();
        this.bodies = dir == null ? null : new BodyFiles(dir.toAbsolutePath(), plan.overwrite());
        if (warc != null) {
            archive = new ArchiveStep(open(warc, archived == null ? 0 : archived.wholeSize()), warc, secrets);
            archive.start();
        }
        if (path != null && wholeList != null) {
            this.records = resume(new RecordFile(path), recordsSize, archived);
        } else if (path != null) {
            Files.deleteIfExists(new RecordFile(path).replacements().path());
            this.records = open(path, 0);
        } else {
            this.records = OutputFile.standardOutput();
        }
    }

    /** A run that resumes gives a pass over the {@code wholeList}, to check the earlier records against. */
    public static Outputs open(OutputPlan plan, Secrets secrets, @Nullable Rows wholeList, RecordListener listener) {
        List<OutputFile> files = new ArrayList<>();
        try {
            return new Outputs(plan, secrets, wholeList, listener, files);
        } catch (IOException | RuntimeException e) {
            files.forEach(OutputFile::close);
            throw e instanceof IOException cause
                    ? StoreException.cannotRead("the earlier run's files", cause)
                    : (RuntimeException) e;
        }
    }

    public Optional<ArchiveStep> archive() {
        return Optional.ofNullable(archive);
    }

    /** Where the body of such a response goes, if anywhere. */
    @Nullable
    BodyFiles storeFor(int status) {
        return plan.keepsBodyOf(status) ? bodies : null;
    }

    boolean isDone(Row row) {
        return earlier.isDone(row);
    }

    /** Blocks. Makes one write of whole lines to each file, and then counts them. */
    void write(List<Result> results) {
        results.stream()
                .map(result -> new Finished(result, result.rowStatus(secrets)))
                .collect(Collectors.groupingBy(
                        each -> earlier.replaces(each.result().row())))
                .forEach((replacing, some) -> {
                    byte[] lines = format.lines(some);
                    Objects.requireNonNull(replacing ? replacements : records).append(out -> out.write(lines));
                    some.forEach(each -> listener.recorded(each.rowStatus(), false));
                });
    }

    @Override
    public void close() {
        try (BodyFiles _ = bodies;
                ArchiveStep _ = archive) {
            files.forEach(OutputFile::close);
        }
        Path path = plan.records();
        if (path != null && replacements != null) {
            new RecordFile(path).merge();
        }
    }

    private OutputFile resume(RecordFile file, long wholeSize, @Nullable ArchiveScan archived) throws IOException {
        try (OutputFile torn = OutputFile.open(file.path())) {
            torn.truncate(wholeSize);
        }
        file.merge();
        earlier.load(file, stored -> isToBeReplaced(stored, archived), kept -> listener.recorded(kept, true));
        if (earlier.replacesAny()) {
            replacements = open(file.replacements().path(), 0);
        }
        return open(file.path(), Long.MAX_VALUE);
    }

    /** A row is not done while what its record promises is missing. */
    private boolean isToBeReplaced(Stored stored, @Nullable ArchiveScan archived) {
        RowStatus rowStatus = stored.rowStatus();
        return (plan.retryFailed() && rowStatus.isRetryable())
                || rowStatus.isUnfinished()
                || (bodies != null
                        && plan.keepsBodyOf(rowStatus.status())
                        && (stored.file() == null || !bodies.has(stored.file())))
                || (archived != null
                        && rowStatus.error() == null
                        && !archived.has(
                                String.valueOf(rowStatus.url()), stored.row().number()));
    }

    private OutputFile open(Path path, long keptBytes) {
        OutputFile file = OutputFile.open(path);
        files.add(file);
        file.truncate(keptBytes);
        return file;
    }
}
