package weft.examples;

import weft.Channel;
import weft.TaskletExit;
import weft.Weft;

/**
 * A producer counts to three, and a consumer would listen for ever. A send to a waiting receiver runs the receiver at
 * once. The consumer is a daemon, so it is killed when the producer is done.
 */
final class Counter {
    private Counter() {}

    static void main(String[] args) throws Exception {
        Weft.run(() -> {
            Channel<Integer> numbers = new Channel<>();
            Weft.spawnDaemon(() -> consume(numbers));
            Weft.spawn(() -> produce(numbers));
        });
        IO.println("main: the hub has ended");
    }

    private static void produce(Channel<Integer> numbers) {
        for (int number = 1; number <= 3; number++) {
            IO.println("producer: sending " + number);
            numbers.send(number);
            IO.println("producer: sent " + number);
        }
    }

    private static void consume(Channel<Integer> numbers) {
        try {
            while (true) {
                IO.println("consumer: received " + numbers.receive());
            }
        } catch (TaskletExit exit) {
            IO.println("consumer: TaskletExit");
            throw exit;
        } finally {
            IO.println("consumer: finally");
        }
    }
}
