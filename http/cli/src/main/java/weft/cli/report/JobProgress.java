package weft.cli.report;

import java.util.OptionalLong;
import weft.store.FetchJob;

/** How far a list has got. */
public record JobProgress(FetchJob job, Summary summary) implements Progress.Source {
    @Override
    public Summary.Counts counts() {
        return summary.counts();
    }

    @Override
    public OptionalLong total() {
        return job.listSize();
    }

    @Override
    public long bytes() {
        return job.bytesReceived();
    }

    @Override
    public OptionalLong bytesLeft() {
        return job.bytesLeft();
    }

    @Override
    public boolean isOffline() {
        return job.isWaitingForNetwork();
    }
}
