package weft.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import weft.Channel;
import weft.Weft;
import weft.http.FetchException;
import weft.http.Fetcher;
import weft.http.ResponseHead;

/**
 * A tasklet for each row, and one that writes the records. Reading and writing are offloaded.
 *
 * <p>A row holds a place in the window from when it is read until its record is written, so neither a long list nor a
 * slow output fills the memory.
 */
final class FetchRun {
    /** Rows read ahead of those in flight, so that a busy host does not hold up the rows behind it. */
    private static final int LOOK_AHEAD = 10_000;

    private final Fetcher fetcher;
    private final RecordWriter writer;
    private final Summary summary;
    private final Channel<Row> window;
    private final Channel<Boolean> resultsWaiting = new Channel<>(1);
    private List<Result> results = new ArrayList<>();

    FetchRun(Fetcher fetcher, int concurrency, RecordWriter writer, Summary summary) {
        this.fetcher = fetcher;
        this.writer = writer;
        this.summary = summary;
        this.window = new Channel<>(concurrency + LOOK_AHEAD);
    }

    void fetchAll(Rows rows) throws Exception {
        Weft.spawn(this::writeResults);
        Weft.scope(() -> {
            for (List<Row> batch = Weft.offload(rows::next); !batch.isEmpty(); batch = Weft.offload(rows::next)) {
                for (Row row : batch) {
                    window.send(row);
                    Weft.spawn(() -> report(fetch(row)));
                }
            }
        });
        resultsWaiting.close();
    }

    private Result fetch(Row row) throws IOException {
        try {
            return fetcher.stream(row.url(), (head, body) -> digest(row, head, body));
        } catch (FetchException e) {
            return new Result.Failed(row, e);
        }
    }

    private void report(Result result) {
        results.add(result);
        if (results.size() == 1) {
            resultsWaiting.send(true);
        }
    }

    private void writeResults() throws Failure {
        for (var _ : resultsWaiting) {
            List<Result> batch = results;
            results = new ArrayList<>();
            Weft.offload(() -> writer.write(batch));
            for (Result result : batch) {
                summary.count(result);
                window.receive();
            }
        }
    }

    private static Result digest(Row row, ResponseHead head, InputStream body) throws IOException {
        MessageDigest sha256 = newSha256();
        long bytes = body.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), sha256));
        return new Result.Answered(row, head, bytes, HexFormat.of().formatHex(sha256.digest()));
    }

    private static MessageDigest newSha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JVM has SHA-256", e);
        }
    }
}
