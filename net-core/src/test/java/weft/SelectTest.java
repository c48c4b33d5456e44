package weft;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class SelectTest extends HubFixture {
    private final Channel<String> in = new Channel<>();
    private final Channel<String> out = new Channel<>();
    private final Select<String> select = new Select<String>()
            .receive(in, value -> "received " + value)
            .send(out, "egg", () -> "sent")
            .timeout(ofSeconds(10), () -> "timed out");

    @Test
    void firstCaseToHappenWithdrawsTheOthers() {
        Tasklet<?> partner = Weft.spawn(() -> {
            in.send("spam");
            events.add(out.receive());
        });
        assertThat(List.of(select.await(), select.await(), select.await()))
                .containsExactly("received spam", "sent", "timed out");
        assertThat(partner.isAlive()).isFalse();
        assertThat(events).containsExactly("egg");
        assertThat(List.of(in.balance(), out.balance())).containsOnly(0);
        assertThat(seconds()).isEqualTo(10);
    }

    @Test
    void ofSeveralReadyCasesOnlyTheFirstListedHappens() {
        Weft.spawnDaemon(() -> out.receive());
        Weft.spawn(() -> in.send("spam"));
        settle();
        assertThat(select.await()).isEqualTo("received spam");
        assertThat(out.balance()).isEqualTo(-1);
    }

    @Test
    void selectDoesNotMeetItself() {
        assertThat(select.send(in, "echo", () -> "sent to itself").await()).isEqualTo("timed out");
    }

    @Test
    void killedSelectDoesNothing() {
        assertTimesOut(select::await);
        assertThat(List.of(in.balance(), out.balance())).containsOnly(0);
    }

    @Test
    void closeThrowsUnlessItHasAHandler() {
        Weft.spawn(in::close);
        assertThatThrownBy(select::await).isInstanceOf(ChannelClosedException.class);
        assertThat(new Select<String>()
                        .receive(in, value -> value, () -> "closed")
                        .await())
                .isEqualTo("closed");
    }

    @Test
    void selectWithNoCaseIsRefused() {
        assertThatThrownBy(new Select<String>()::await).hasMessageContaining("no case");
    }
}
