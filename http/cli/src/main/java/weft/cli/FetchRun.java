package weft.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.List;
import weft.Channel;
import weft.Weft;
import weft.http.FetchException;
import weft.http.Fetcher;
import weft.http.Request;
import weft.http.ResponseHead;
import weft.http.Results;

/** Fetches the rows, and has one tasklet write their records. When that falls behind, the fetching waits. */
final class FetchRun {
    private static final int BATCH = 512;
    private static final Duration LINGER = Duration.ofMillis(20);
    /** So many bodies in a row that cannot be stored mean a full disk, not an odd name. */
    private static final int MOST_WRITE_ERRORS = 10;

    private final Fetcher fetcher;
    private final Request template;
    private final Outputs outputs;
    private final Summary summary;
    private int writeErrors;

    FetchRun(Fetcher fetcher, String method, Outputs outputs, Summary summary) {
        this.fetcher = fetcher;
        this.template = Request.of(method, "");
        this.outputs = outputs;
        this.summary = summary;
    }

    void fetchAll(Iterable<Row> rows) {
        try (Channel<Result> finished = new Channel<>(BATCH);
                Results<Result> results = fetcher.map(rows, Row::url, this::fetch)) {
            Weft.spawn(() -> write(finished));
            finished.sendAll(results);
        }
    }

    private Result fetch(Row row) throws IOException {
        try {
            return fetcher.stream(template.url(row.url()), (head, body) -> read(row, head, body));
        } catch (FetchException e) {
            return new Result.Failed(row, e);
        }
    }

    private Result read(Row row, ResponseHead head, InputStream body) throws IOException {
        BodyStore store = outputs.storeFor(head.status());
        MessageDigest digest = Digests.sha256();
        try (Spool spool = store == null ? null : store.newSpool()) {
            long bytes = body.transferTo(
                    new DigestOutputStream(spool == null ? OutputStream.nullOutputStream() : spool, digest));
            String sha256 = Digests.hex(digest.digest());
            String file = store == null || spool == null
                    ? null
                    : store.keep(
                            spool,
                            row.parsed().orElseThrow(),
                            head.header("Content-Type").orElse(""),
                            sha256);
            return new Result.Answered(row, head, bytes, sha256, file);
        }
    }

    private void write(Channel<Result> finished) {
        while (true) {
            List<Result> batch = finished.receiveBatch(BATCH, LINGER);
            if (batch.isEmpty()) {
                return;
            }
            Disk.work(() -> {
                outputs.write(batch);
                batch.forEach(result -> summary.count(result.ending()));
            });
            batch.forEach(this::stopIfNothingCanBeStored);
        }
    }

    private void stopIfNothingCanBeStored(Result result) {
        if (result instanceof Result.Answered answered && answered.file() != null) {
            writeErrors = 0;
        } else if (result instanceof Result.Failed(var _, FetchException error)
                && error.code() == FetchException.Code.WRITE
                && ++writeErrors == MOST_WRITE_ERRORS) {
            throw Failure.cannotWrite("stopped after " + writeErrors + " errors in a row. " + error.getMessage());
        }
    }
}
