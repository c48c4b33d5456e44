package weft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChannelTest {
    private final List<String> events = new ArrayList<>();

    @Test
    void sendToAWaitingReceiverRunsItNextAndPutsTheSenderAtTheBack() throws Exception {
        Channel<String> channel = new Channel<>();
        Weft.run(() -> {
            Weft.spawn(() -> events.add("received " + channel.receive()));
            Weft.schedule();
            Weft.spawn(() -> events.add("bystander"));
            channel.send("egg");
            events.add("sent");
        });
        assertThat(events).containsExactly("received egg", "bystander", "sent");
    }

    @Test
    void receiveFromAWaitingSenderGoesOnAndPutsTheSenderAtTheBack() throws Exception {
        Channel<String> channel = new Channel<>();
        Weft.run(() -> {
            Weft.spawn(() -> {
                channel.send("egg");
                events.add("sent");
            });
            Weft.schedule();
            Weft.spawn(() -> events.add("bystander"));
            events.add("received " + channel.receive());
        });
        assertThat(events).containsExactly("received egg", "bystander", "sent");
    }

    @Test
    void bufferedSendOnlyQueuesTheReceiver() throws Exception {
        Channel<String> channel = new Channel<>(1);
        Weft.run(() -> {
            Weft.spawn(() -> events.add("received " + channel.receive()));
            Weft.schedule();
            channel.send("egg");
            events.add("sent");
        });
        assertThat(events).containsExactly("sent", "received egg");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 7, 1000})
    void loopSeesEveryValueInOrderAndEndsAtClose(int capacity) throws Exception {
        List<String> values = IntStream.range(0, 100).mapToObj(String::valueOf).toList();
        Channel<String> channel = new Channel<>(capacity);
        Weft.run(() -> {
            Weft.spawn(() -> {
                values.forEach(channel::send);
                channel.close();
            });
            channel.forEach(events::add);
        });
        assertThat(events).isEqualTo(values);
    }

    @Test
    void closeWakesEveryWaiter() throws Exception {
        Channel<String> withSenders = new Channel<>();
        Channel<String> withReceivers = new Channel<>();
        Weft.run(() -> {
            for (int i = 0; i < 2; i++) {
                Weft.spawn(() ->
                        events.add(catchThrowable(() -> withSenders.send("x")).getMessage()));
                Weft.spawn(
                        () -> events.add(catchThrowable(withReceivers::receive).getMessage()));
            }
            Weft.schedule();
            assertThat(withSenders.balance()).isEqualTo(2);
            assertThat(withReceivers.balance()).isEqualTo(-2);
            withSenders.close();
            withReceivers.close();
        });
        assertThat(events).hasSize(4).allMatch(message -> message.endsWith("is closed"));
    }

    @Test
    void killedSenderTakesItsValueAway() throws Exception {
        Channel<String> channel = new Channel<>();
        String received = Weft.run(() -> {
            Tasklet<?> first = Weft.spawn(() -> channel.send("first"));
            Weft.spawn(() -> channel.send("second"));
            Weft.schedule();
            first.kill();
            return channel.receive();
        });
        assertThat(received).isEqualTo("second");
    }

    @Test
    void receiverKilledAfterTheHandOverStillGetsItsValue() throws Exception {
        Channel<String> channel = new Channel<>(1);
        Weft.run(() -> {
            Tasklet<?> receiver = Weft.spawn(() -> events.add(channel.receive()));
            Weft.schedule();
            channel.send("egg");
            receiver.kill();
        });
        assertThat(events).containsExactly("egg");
    }

    @Test
    void useFromAnotherThreadNamesTheOffenderAndTheOwner() throws Exception {
        Channel<String> channel = new Channel<>(1);
        Weft.run(() -> {
            channel.send("mine");
            assertThatThrownBy(() -> Weft.offload(channel::receive))
                    .hasMessageContainingAll("belongs to hub", "used from thread 'weft-offload");
            assertThatThrownBy(() -> Weft.offload(() -> Weft.run(channel::receive)))
                    .hasMessageContainingAll("belongs to hub", "used from tasklet 1 of hub 'weft-offload");
        });
        assertThat(Weft.run(channel::receive)).as("after its hub has ended").isEqualTo("mine");
    }
}
