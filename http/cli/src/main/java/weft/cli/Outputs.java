package weft.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weft.cli.RecordFormat.Finished;
import weft.cli.RecordFormat.Stored;

/**
 * All that a run writes. A row's body and its archive records are written before its record, so that whenever the run is
 * cut off, no record points to something that is missing.
 */
final class Outputs implements AutoCloseable {
    private final OutputOptions options;
    private final Secrets secrets;
    private final Summary summary;
    private final RecordFormat format;
    private final Resumption earlier = new Resumption();
    private final @Nullable BodyFolder bodies;
    private final List<OutputFile> files = new ArrayList<>();
    private final OutputFile records;
    private @Nullable OutputFile replacements;
    private @Nullable WarcArchive archive;

    /** @param wholeList a pass over the list, if the run resumes */
    Outputs(OutputOptions options, Secrets secrets, @Nullable Rows wholeList, Summary summary) throws IOException {
        this.options = options;
        this.secrets = secrets;
        this.summary = summary;
        this.format = new RecordFormat(secrets);
        Path path = options.records();
        Path warc = options.warc;
        // Nothing is changed until it is sure that the files are this list's.
        long recordsSize = path != null && wholeList != null ? Resumption.check(new RecordFile(path), wholeList) : 0;
        ArchiveScan archived = warc != null && wholeList != null ? ArchiveScan.of(warc) : null;

        this.bodies = options.dir == null ? null : new BodyFolder(options.dir.toAbsolutePath(), options.overwrite);
        if (warc != null) {
            archive = new WarcArchive(open(warc, archived == null ? 0 : archived.wholeSize()), warc, secrets);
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

    Optional<WarcArchive> archive() {
        return Optional.ofNullable(archive);
    }

    /** Where the body of such a response goes, if anywhere. */
    @Nullable
    BodyFolder storeFor(int status) {
        return options.keepsBodyOf(status) ? bodies : null;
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
                    some.forEach(each -> summary.count(each.rowStatus()));
                });
    }

    @Override
    public void close() {
        files.forEach(OutputFile::close);
        Path path = options.records();
        if (path != null && replacements != null) {
            new RecordFile(path).merge();
        }
    }

    private OutputFile resume(RecordFile file, long wholeSize, @Nullable ArchiveScan archived) throws IOException {
        try (OutputFile torn = OutputFile.open(file.path())) {
            torn.truncate(wholeSize);
        }
        file.merge();
        earlier.load(file, stored -> isToBeReplaced(stored, archived), summary::countEarlier);
        if (earlier.replacesAny()) {
            replacements = open(file.replacements().path(), 0);
        }
        return open(file.path(), Long.MAX_VALUE);
    }

    /** A row is not done while what its record promises is missing. */
    private boolean isToBeReplaced(Stored stored, @Nullable ArchiveScan archived) {
        RowStatus rowStatus = stored.rowStatus();
        return (options.retryFailed && rowStatus.isRetryable())
                || rowStatus.isUnfinished()
                || (bodies != null
                        && options.keepsBodyOf(rowStatus.status())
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
