package weft.store.job;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.FetcherBuilder;
import weft.http.advice.Setting;
import weft.lists.Row;
import weft.lists.Rows;
import weft.store.OutputFile;
import weft.store.RecordListener;
import weft.store.RowStatus;
import weft.store.Secrets;
import weft.store.StoreException;
import weft.store.files.BodyFiles;
import weft.store.records.Baseline;
import weft.store.records.ListCheck;
import weft.store.records.RecordFile;
import weft.store.records.RecordFormat;
import weft.store.records.RecordFormat.Finished;
import weft.store.records.RecordFormat.Stored;
import weft.store.records.Result;
import weft.store.records.ResultTable;
import weft.store.records.Resumption;
import weft.store.records.SendLog;
import weft.store.warc.ArchiveScan;
import weft.store.warc.ArchiveStep;

/**
 * All that a run writes. A row's body and its archive records are written before its record, so that whenever the run is
 * cut off, no record points to something that is missing.
 */
public final class Outputs implements AutoCloseable {
    private final OutputPlan plan;
    private final RowPlan rowPlan;
    private final Secrets secrets;
    private final RecordListener listener;
    private final RecordFormat format;
    private final Resumption earlier = new Resumption();
    private final List<OutputFile> files = new ArrayList<>();
    private @Nullable BodyFiles bodies;
    private @Nullable OutputFile records;
    private @Nullable OutputFile replacements;
    private @Nullable ArchiveStep archive;
    private @Nullable ResultTable table;
    private @Nullable SendLog sendLog;
    private @Nullable Baseline baseline;
    private @Nullable ListCheck check;

    /** Touches nothing yet. */
    public Outputs(OutputPlan plan, RowPlan rowPlan, Secrets secrets, RecordListener listener) {
        this.plan = plan;
        this.rowPlan = rowPlan;
        this.secrets = secrets;
        this.listener = listener;
        this.format = new RecordFormat(secrets, rowPlan.recorded());
    }

    /** A run that resumes reads the {@code list} through, to check the earlier records against it. */
    public void open(Rows list) {
        try {
            Path path = plan.records();
            Path warc = plan.warc();
            // Nothing is changed until it is sure that the files are this list's.
            ArchiveScan archived = warc != null && plan.resumes() ? ArchiveScan.of(warc) : null;
            long recordsSize = path != null && plan.resumes() ? checkOrSetAside(path, list) : 0;

            Path dir = plan.dir();
            bodies = dir == null
                    ? null
                    : new BodyFiles(
                            dir.toAbsolutePath(),
                            plan.overwrite(),
                            rowPlan.shown().keys());
            if (warc != null) {
                archive = new ArchiveStep(open(warc, archived == null ? 0 : archived.wholeSize()), warc, secrets);
                archive.start();
            }
            records = path == null ? OutputFile.standardOutput() : openRecords(path, recordsSize, archived, list);
        } catch (IOException e) {
            throw StoreException.cannotRead("the earlier run's files", e);
        }
    }

    /** Adds the steps that write as requests pass. */
    public void addStepsTo(FetcherBuilder fetcher) {
        if (archive != null) {
            ArchiveStep.addTo(fetcher, archive);
        }
        if (sendLog != null && rowPlan.actsEachTime()) {
            fetcher.wireStep(sendLog);
        }
        if (rowPlan.method().equals("POST") && rowPlan.judges()) {
            fetcher.wireStep(new MovedPosts());
        }
    }

    /** Every row has its record, so a refresh is over. Returns what there is to say of it. */
    public List<String> finish() {
        if (check != null && check.hasBodyChanged()) {
            return List.of("The rows that had succeeded before were sent with another body.");
        }
        Path path = plan.records();
        if (path == null || baseline == null || !Files.exists(Baseline.underWay(path))) {
            return List.of();
        }
        try {
            Files.deleteIfExists(Baseline.cutOff(path));
            Files.move(Baseline.underWay(path), Baseline.finished(path), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw StoreException.cannotWrite(Baseline.finished(path), e);
        }
        int unlisted = baseline.unlisted();
        return unlisted == 0
                ? List.of()
                : List.of(unlisted + (unlisted == 1 ? " row is" : " rows are")
                        + " no longer in the list. The earlier records are in " + Baseline.finished(path) + ".");
    }

    @Nullable
    BodyFiles bodies() {
        return bodies;
    }

    @Nullable
    SendLog sendLog() {
        return sendLog;
    }

    @Nullable
    Baseline baseline() {
        return baseline;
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
                    if (table != null && !replacing) {
                        table.add(lines);
                    }
                    some.forEach(each -> listener.recorded(each.rowStatus(), false));
                });
        if (sendLog != null) {
            sendLog.settle(results.stream().map(result -> result.row().number()).toList());
        }
    }

    @Override
    public void close() {
        try (BodyFiles _ = bodies;
                ArchiveStep _ = archive;
                SendLog _ = sendLog;
                Baseline _ = baseline;
                ResultTable _ = table) {
            files.forEach(OutputFile::close);
            Path path = plan.records();
            if (path != null && replacements != null) {
                new RecordFile(path).merge();
            }
        }
    }

    /** Returns the size of the records that stand. A refresh starts with none, unless it goes on with one that was cut off. */
    private long checkOrSetAside(Path path, Rows list) throws IOException {
        if (!plan.refresh() || Files.exists(Baseline.underWay(path))) {
            try {
                return checkList(path, list);
            } catch (StoreException listHasChanged) {
                if (!plan.refresh()) {
                    throw listHasChanged;
                }
            }
        }
        Baseline.begin(path);
        return 0;
    }

    private long checkList(Path path, Rows list) throws IOException {
        ListCheck against = new ListCheck(new RecordFile(path), list, rowPlan.recorded());
        long wholeSize = against.run();
        if (against.hasBodyChanged() && !plan.retryFailed()) {
            throw StoreException.refused(
                    "cannot resume: the requests in " + path
                            + " had another body. Give that again, or send the new one to the rows that are left with ",
                    Setting.of("retryFailed"));
        }
        check = against;
        return wholeSize;
    }

    private OutputFile openRecords(Path path, long wholeSize, @Nullable ArchiveScan archived, Rows list)
            throws IOException {
        sendLog = new SendLog(path, plan.resumes(), rowPlan.shown());
        OutputFile opened =
                plan.resumes() ? resume(new RecordFile(path), wholeSize, archived, list) : startAfresh(path);
        Path compared = plan.retryFailed() && !Files.exists(Baseline.underWay(path))
                ? Baseline.finished(path)
                : Baseline.underWay(path);
        if (plan.resumes() && Files.exists(compared) && !rowPlan.actsEachTime()) {
            String nameColumn = rowPlan.nameColumn();
            baseline = Baseline.load(
                    compared,
                    Baseline.cutOff(path),
                    row -> nameColumn == null ? "" : list.cell(row, nameColumn),
                    rowPlan.shown());
        }
        if (plan.table() != null) {
            List<String> extras = Stream.of(baseline == null ? "" : "change", rowPlan.keepsText() ? "body" : "")
                    .filter(name -> !name.isEmpty())
                    .toList();
            table = new ResultTable(plan.table(), path, list.otherColumns(), extras);
        }
        return opened;
    }

    private OutputFile startAfresh(Path path) throws IOException {
        Files.deleteIfExists(new RecordFile(path).replacements().path());
        if (plan.overwrite()) {
            Files.deleteIfExists(Baseline.cutOff(path));
            Files.deleteIfExists(Baseline.underWay(path));
            Files.deleteIfExists(Baseline.finished(path));
        }
        return open(path, 0);
    }

    private OutputFile resume(RecordFile file, long wholeSize, @Nullable ArchiveScan archived, Rows list)
            throws IOException {
        try (OutputFile torn = OutputFile.open(file.path())) {
            torn.truncate(wholeSize);
        }
        file.merge();
        earlier.load(file, stored -> isToBeReplaced(stored, archived, list), kept -> listener.recorded(kept, true));
        if (earlier.replacesAny()) {
            replacements = open(file.replacements().path(), 0);
        }
        return open(file.path(), Long.MAX_VALUE);
    }

    /** A row is not done while what its record promises is missing. But a request that acts is not sent again for that. */
    private boolean isToBeReplaced(Stored stored, @Nullable ArchiveScan archived, Rows list) {
        RowStatus rowStatus = stored.rowStatus();
        long row = stored.row().number();
        if (sendLog != null && sendLog.wasLeftInDoubt(row)) {
            if (rowStatus.failed()) {
                return true;
            }
            sendLog.settle(List.of(row));
        }
        if (RowStatus.UNKNOWN.equals(rowStatus.error())) {
            return plan.resendUnknown();
        }
        if ((plan.retryFailed() && rowStatus.isRetryable()) || (check != null && check.isMended(row))) {
            return true;
        }
        if (rowPlan.actsEachTime()) {
            return rowStatus.isUnfinished() && !rowStatus.is(FetchException.Code.WRITE);
        }
        boolean lacksBody = bodies != null
                && rowStatus.status() / 100 == 2
                && !rowPlan.isHead()
                && (stored.file() == null || !bodies.has(stored.file()));
        boolean lacksArchive =
                archived != null && rowStatus.error() == null && !archived.has(String.valueOf(rowStatus.url()), row);
        return rowStatus.isUnfinished() || lacksBody || lacksArchive || rowPlan.wantsMoreThan(stored, list);
    }

    private OutputFile open(Path path, long keptBytes) {
        OutputFile file = OutputFile.open(path);
        files.add(file);
        file.truncate(keptBytes);
        return file;
    }
}
