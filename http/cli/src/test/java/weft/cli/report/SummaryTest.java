package weft.cli.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import weft.store.RowStatus;

class SummaryTest {
    private final Summary summary = new Summary();

    private void failWithDns(String host, int rows) {
        for (int i = 0; i < rows; i++) {
            summary.recorded(
                    new RowStatus(
                            0, "dns", "Cannot resolve\u001b " + host, "http://" + host + "/" + i, null, null, null),
                    false);
        }
    }

    private List<String> report(boolean canResume) {
        return summary.report(List.of(), canResume)
                .replaceFirst("in \\S+ s", "in time")
                .lines()
                .map(String::strip)
                .toList();
    }

    @Test
    void eachKindOfFailureHasAnExampleAndItsRemedy() {
        summary.recorded(new RowStatus(200, null, null, "http://a.test/", null, null, null), true);
        summary.recorded(new RowStatus(404, null, null, "http://a.test/x", null, null, null), false);
        failWithDns("b.test", 3);
        assertThat(report(true))
                .containsExactly(
                        "5 rows in time, 4 failed. 1 was done before.",
                        "1  status 200",
                        "1  status 404: http://a.test/x",
                        "Mend those rows in the list, then run again with --resume",
                        "3  error dns, such as http://b.test/0",
                        "Cannot resolve? b.test",
                        "Check the names and the network, then run again with --retry-failed",
                        "Most failures:",
                        "3  b.test");
        assertThat(report(false)).contains("Check the names and the network, then run again.");
    }

    @Test
    void hostsAreNamedOnlyWhereSomeStandOut() {
        failWithDns("a.test", 10);
        assertThat(report(true)).doesNotContain("Most failures:");
        failWithDns("b.test", 9);
        failWithDns("c.test", 11);
        assertThat(report(true)).doesNotContain("Most failures:");
        failWithDns("d.test", 40);
        assertThat(report(true)).endsWith("Most failures:", "40  d.test");
    }
}
