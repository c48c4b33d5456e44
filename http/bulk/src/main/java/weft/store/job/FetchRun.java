package weft.store.job;

import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.StreamSupport;
import weft.Channel;
import weft.Weft;
import weft.http.FetchException;
import weft.http.Fetcher;
import weft.http.Results;
import weft.lists.Row;
import weft.store.StoreException;
import weft.store.io.Disk;
import weft.store.records.Result;

/** Fetches the rows, and has one tasklet write their records. When that falls behind, the fetching waits. */
public final class FetchRun {
    private static final int BATCH = 512;
    private static final Duration LINGER = Duration.ofMillis(20);
    /** So many bodies in a row that cannot be stored mean a full disk, not an odd name. */
    private static final int MOST_WRITE_ERRORS = 10;

    /** A row above this weight is rare, and counts against an allowance from when it is read until it has its record. */
    private static final int HEAVY_ROW = 16 << 10;

    private final Allowance heavyRows =
            new Allowance("room for a long row", Runtime.getRuntime().maxMemory() / 8);
    private final Allowance unwritten = new Allowance("records to be written", 4 << 20);
    private final Fetcher fetcher;
    private final RowFetcher rowFetcher;
    private final Outputs outputs;
    private int writeErrors;

    public FetchRun(Fetcher fetcher, RowFetcher rowFetcher, Outputs outputs) {
        this.fetcher = fetcher;
        this.rowFetcher = rowFetcher;
        this.outputs = outputs;
    }

    public void fetchAll(Iterator<Row> rows) {
        Iterable<Row> admitted =
                () -> StreamSupport.stream(Spliterators.spliteratorUnknownSize(rows, Spliterator.ORDERED), false)
                        .filter(rowFetcher::admit)
                        .peek(row -> heavyRows.take(heavyWeight(row)))
                        .iterator();
        try (Channel<Result> finished = new Channel<>(BATCH);
                Results<Result> results = fetcher.map(admitted, Row::url, rowFetcher::fetch)) {
            Weft.spawn(() -> write(finished));
            for (Result result : results) {
                unwritten.take(result.weight());
                finished.send(result);
            }
        }
    }

    private static long heavyWeight(Row row) {
        long weight = row.weight();
        return weight > HEAVY_ROW ? weight : 0;
    }

    private void write(Channel<Result> finished) {
        while (true) {
            List<Result> batch = finished.receiveBatch(BATCH, LINGER);
            if (batch.isEmpty()) {
                return;
            }
            Disk.work(() -> outputs.write(batch));
            for (Result result : batch) {
                unwritten.giveBack(result.weight());
                heavyRows.giveBack(heavyWeight(result.row()));
                stopIfNothingCanBeStored(result);
            }
        }
    }

    private void stopIfNothingCanBeStored(Result result) {
        if (result instanceof Result.Answered answered && answered.content().file() != null) {
            writeErrors = 0;
        } else if (result instanceof Result.Failed failed
                && failed.code().equals(FetchException.Code.WRITE.toString())
                && ++writeErrors == MOST_WRITE_ERRORS) {
            throw new StoreException(
                    StoreException.Reason.CANNOT_WRITE,
                    "stopped after " + writeErrors + " errors in a row. " + failed.message());
        }
    }
}
