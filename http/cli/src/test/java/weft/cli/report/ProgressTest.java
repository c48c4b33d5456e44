package weft.cli.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class ProgressTest {
    private record Run(Summary.Counts counts, OptionalLong total, OptionalLong queued, OptionalLong bytesLeft)
            implements Progress.Source {}

    private final Summary.Counts counts = new Summary.Counts(250_000, 0, 1200);

    @Test
    void lineHasRateFailuresAndTimeLeft() {
        assertThat(Progress.line(
                        new Run(counts, OptionalLong.of(1_000_000), OptionalLong.empty(), OptionalLong.empty()),
                        "rows",
                        new Progress.Pace(200, 0, 0),
                        true))
                .isEqualTo("[####------------] 250,000/1,000,000  200/s  1,200 failed  1:02:30 left");
        assertThat(Progress.line(
                        new Run(counts, OptionalLong.empty(), OptionalLong.empty(), OptionalLong.empty()),
                        "rows",
                        new Progress.Pace(0, 0, 0),
                        false))
                .isEqualTo("250,000 rows  0.0/s  1,200 failed");
    }

    @Test
    void bytesAndTheirRateTakeThePlaceOfABarThatWouldWrap() {
        Progress.Pace pace = new Progress.Pace(0, 2.5 * (1 << 20), 3L << 30);
        assertThat(Progress.line(
                        new Run(
                                new Summary.Counts(1, 0, 0),
                                OptionalLong.of(2),
                                OptionalLong.empty(),
                                OptionalLong.empty()),
                        "rows",
                        pace,
                        true))
                .isEqualTo("[########--------] 1/2  0.0/s  0 failed  3.0 GiB  2.5 MiB/s");
        assertThat(Progress.line(
                        new Run(counts, OptionalLong.of(1_000_000), OptionalLong.empty(), OptionalLong.empty()),
                        "rows",
                        new Progress.Pace(200, 512, 2048),
                        true))
                .isEqualTo("250,000/1,000,000  200/s  1,200 failed  2.0 KiB  0.5 KiB/s  1:02:30 left");
    }

    @Test
    void timeLeftFollowsTheBytesAndACrawlShowsItsQueue() {
        Summary.Counts none = new Summary.Counts(0, 0, 0);
        Run large = new Run(none, OptionalLong.of(1), OptionalLong.empty(), OptionalLong.of(90 << 20));
        assertThat(Progress.line(large, "rows", new Progress.Pace(0, 1 << 20, 1 << 20), false))
                .endsWith("0:01:30 left");
        Run crawl = new Run(counts, OptionalLong.empty(), OptionalLong.of(9000), OptionalLong.empty());
        assertThat(Progress.line(crawl, "URLs", new Progress.Pace(20, 0, 0), false))
                .startsWith("250,000 URLs  9,000 queued  20/s");
    }
}
