package weft;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChannelExtrasTest extends HubFixture {
    @ParameterizedTest
    @CsvSource({
        "RECEIVER, sender, received bystander sent",
        "RECEIVER, receiver, received bystander sent",
        "SENDER, sender, sent bystander received",
        "SENDER, receiver, sent bystander received",
        "NONE, sender, sent bystander received",
        "NONE, receiver, received bystander sent"
    })
    void preferenceSaysWhoRunsFirst(Channel.Preference preference, String latecomer, String order) {
        Channel<String> channel = new Channel<String>().prefer(preference);
        Runnable send = () -> {
            channel.send("received");
            events.add("sent");
        };
        Runnable receive = () -> events.add(channel.receive());
        Weft.spawn((latecomer.equals("sender") ? receive : send)::run);
        settle();
        Weft.spawn(() -> events.add("bystander"));
        (latecomer.equals("sender") ? send : receive).run();
        settle();
        assertThat(events).isEqualTo(List.of(order.split(" ")));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 8})
    void sentExceptionIsThrownInItsTurn(int capacity) {
        Channel<Integer> channel = new Channel<>(capacity);
        IOException sent = new IOException();
        Weft.spawn(() -> {
            channel.sendAll(List.of(1, 2));
            channel.sendException(sent);
            channel.send(3);
        });
        assertThatThrownBy(() -> channel.forEach(events::add)).isSameAs(sent);
        assertThat(events).containsExactly(1, 2);
        assertThat(channel.receive()).isEqualTo(3);
    }

    @Test
    void batchEndsWhenFullOrWhenTheLingerFromItsFirstValueIsOver() {
        Channel<Integer> channel = new Channel<>();
        Weft.spawn(() -> {
            sleep(100);
            channel.sendAll(List.of(1, 2, 3, 4));
            sleep(4);
            channel.send(5);
            sleep(4);
            channel.send(6);
            channel.close();
        });
        for (int i = 0; i < 4; i++) {
            events.add(channel.receiveBatch(3, ofSeconds(5)) + " at " + seconds());
        }
        assertThat(events).containsExactly("[1, 2, 3] at 100", "[4, 5] at 105", "[6] at 108", "[] at 108");
    }

    @Test
    void timeoutCutsABatchShortAndLosesNothing() throws Exception {
        Channel<Integer> channel = new Channel<>(8);
        channel.sendAll(List.of(1, 2));
        assertThat(Weft.timeout(ofSeconds(1), () -> channel.receiveBatch(3, ofHours(1))))
                .containsExactly(1, 2);
        assertThat(seconds()).isEqualTo(1);
    }

    @Test
    void sentExceptionWaitsForTheNextBatch() {
        Channel<Integer> channel = new Channel<>();
        Weft.spawn(() -> {
            channel.send(1);
            channel.sendException(new IOException("broken"));
            channel.send(2);
        });
        assertThat(channel.receiveBatch(3, ofSeconds(1))).containsExactly(1);
        assertThatThrownBy(() -> channel.receiveBatch(3, ofSeconds(1))).hasMessage("broken");
        assertThat(channel.receiveBatch(3, ofSeconds(1))).containsExactly(2);
    }
}
