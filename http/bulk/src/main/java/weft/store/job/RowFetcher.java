package weft.store.job;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.http.FailureBoundary;
import weft.http.FetchException;
import weft.http.Fetcher;
import weft.http.Request;
import weft.http.ResponseHead;
import weft.http.Trail;
import weft.lists.Row;
import weft.lists.Rows;
import weft.store.BodyTemplate;
import weft.store.RowStatus;
import weft.store.Secrets;
import weft.store.files.BodyFiles;
import weft.store.files.CurrentRow;
import weft.store.files.PartialDownloads;
import weft.store.io.Digests;
import weft.store.io.Disk;
import weft.store.records.Baseline;
import weft.store.records.KeptCopy;
import weft.store.records.Result;
import weft.store.records.SendLog;

/** Makes each row's request, and turns whatever comes of it into the row's result. For the tasklets of one hub. */
public final class RowFetcher {
    private final Fetcher fetcher;
    private final RowPlan plan;
    private final OutputPlan outputPlan;
    private final Outputs outputs;
    private final Rows list;
    private final Secrets secrets;
    private final ByteMeter meter;
    private final Request template;
    private final boolean keepsPartialDownloads;
    private final boolean stepsWantTheRow;
    private final @Nullable GivenNames names;

    /** What a run is made of. {@code listFile} is null for a pipe. */
    public record Context(
            RowPlan plan,
            OutputPlan outputPlan,
            Outputs outputs,
            Rows list,
            @Nullable Path listFile,
            Secrets secrets) {}

    public RowFetcher(Fetcher fetcher, Context context, ByteMeter meter) {
        this.fetcher = fetcher;
        this.plan = context.plan;
        this.outputPlan = context.outputPlan;
        this.outputs = context.outputs;
        this.list = context.list;
        this.secrets = context.secrets;
        this.meter = meter;
        this.keepsPartialDownloads = outputPlan.canResume() && plan.method().equals("GET");
        this.stepsWantTheRow = outputPlan.warc() != null || plan.actsEachTime();
        this.template = Request.of(plan.method(), "").asPublished().resumable();
        List<Path> ownFiles = Stream.of(context.listFile, outputPlan.records(), outputPlan.table(), outputPlan.warc())
                .filter(Objects::nonNull)
                .toList();
        this.names =
                plan.nameColumn() == null ? null : new GivenNames(Objects.requireNonNull(outputPlan.dir()), ownFiles);
    }

    /** For every row, in the list's order. Returns whether it has yet to be fetched. */
    boolean admit(Row row) {
        if (names != null) {
            names.note(row, cell(row, plan.nameColumn()));
        }
        Baseline baseline = outputs.baseline();
        if (baseline != null) {
            baseline.noteListed(row);
        }
        return !outputs.isDone(row);
    }

    Result fetch(Row row) {
        Baseline baseline = outputs.baseline();
        Comparison comparison = baseline == null ? Comparison.NONE : new Comparison(true, baseline.recordOf(row));
        try {
            return FailureBoundary.contain(row.url(), () -> {
                try {
                    return stepsWantTheRow
                            ? CurrentRow.during(row, () -> fetch(row, comparison))
                            : fetch(row, comparison);
                } catch (RowFault fault) {
                    return fault.asResultOf(row, comparison.kept());
                }
            });
        } catch (FetchException e) {
            if (e.getCause() instanceof RowFault fault) {
                return new Result.Failed(row, e.trail(), fault.code(), String.valueOf(e.getMessage()), null);
            }
            if (plan.actsEachTime() && mayHaveReachedItsServer(e)) {
                return new Result.Failed(
                        row,
                        e.trail(),
                        RowStatus.UNKNOWN,
                        "The server may have acted on the request (" + e.code() + "): " + e.getMessage(),
                        null);
            }
            return new Result.Failed(
                    row, e.trail(), e.code().toString(), String.valueOf(e.getMessage()), comparison.kept());
        }
    }

    private Result fetch(Row row, Comparison comparison) throws IOException {
        Optional<String> fault = list.faultOf(row);
        if (fault.isPresent()) {
            throw new RowFault(FetchException.Code.INVALID_URL.toString(), fault.get());
        }
        String name = names == null ? null : names.of(row, cell(row, plan.nameColumn()));
        Checksum checksum = plan.checksumColumn() == null ? null : Checksum.in(cell(row, plan.checksumColumn()));
        Request request = requestFor(row);
        checkNotInDoubt(row);

        BodyFiles bodies = plan.isHead() ? null : outputs.bodies();

        try (PartialDownloads.Claim partial = bodies != null && keepsPartialDownloads
                ? bodies.partialDownloads().claim(row.url())
                : null) {
            BodyReader reader = new BodyReader(
                    row, new BodyReader.Target(bodies, partial, name, checksum), plan, comparison, meter);
            Request resuming = partial == null ? request : partial.resuming(request);
            KeptCopy kept = comparison.kept();
            Result unchanged = kept != null && standsIn(kept, bodies, name, checksum)
                    ? fetcher.stream(
                            kept.conditional(resuming), (head, body) -> readUnlessUnchanged(reader, kept, head, body))
                    : null;
            return unchanged != null ? unchanged : fetcher.stream(resuming, reader::read);
        }
    }

    private static boolean mayHaveReachedItsServer(FetchException failure) {
        Trail trail = failure.trail();
        return failure.code() != FetchException.Code.WRITE
                && (trail.protocol() != null || !trail.redirects().isEmpty());
    }

    /** Returns null for a 304 from another URL than before, which says nothing about the copy. */
    private @Nullable Result readUnlessUnchanged(BodyReader reader, KeptCopy kept, ResponseHead head, InputStream body)
            throws IOException {
        if (head.status() != 304) {
            return reader.read(head, body);
        }
        return secrets.hideInUrl(head.url()).equals(kept.url()) ? reader.unchanged(head, kept) : null;
    }

    /** Whether the earlier response has left all that this run wants of the row. */
    private boolean standsIn(
            KeptCopy kept, @Nullable BodyFiles bodies, @Nullable String name, @Nullable Checksum checksum)
            throws IOException {
        String file = kept.file();
        if (plan.keepsText() && kept.text() == null) {
            return false;
        }
        if (bodies == null) {
            return checksum == null || checksum.hex().equals(kept.sha256());
        }
        return file != null
                && (name == null || name.equals(file))
                && Disk.work(() -> bodies.sizeOf(file) == kept.bytes()
                        && (checksum == null
                                || checksum.hex().equals(bodies.hashOf(file, Digests.named(checksum.algorithm())))));
    }

    private Request requestFor(Row row) {
        BodyTemplate body = plan.body();
        Request request = template.url(row.url());
        return body == null ? request : request.body(body.fill(list, row));
    }

    private void checkNotInDoubt(Row row) throws RowFault {
        SendLog log = outputs.sendLog();
        if (log != null && log.wasLeftInDoubt(row.number()) && !outputPlan.resendUnknown()) {
            throw new RowFault(RowStatus.UNKNOWN, "The request may have been sent before the run was cut off");
        }
    }

    private String cell(Row row, @Nullable String column) {
        return list.cell(row, Objects.requireNonNull(column));
    }
}
