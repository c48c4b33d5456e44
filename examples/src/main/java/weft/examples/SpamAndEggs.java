package weft.examples;

import static java.time.Duration.ofSeconds;

import java.util.List;
import weft.Channel;
import weft.Weft;

/** Two dishes cook side by side, and each goes to the plate when it is ready. A minute is a second. */
final class SpamAndEggs {
    private final Channel<String> plate = new Channel<>();
    private long start;

    static void main(String[] args) throws Exception {
        boolean serial = List.of(args).equals(List.of("--serial"));
        if (!serial && args.length > 0) {
            throw new UsageException("the only option is --serial");
        }
        Weft.run(() -> new SpamAndEggs().cook(serial));
    }

    private void cook(boolean serial) {
        start = System.nanoTime();
        if (serial) {
            Weft.spawn(() -> {
                frySpam();
                boilEgg();
            });
        } else {
            Weft.spawn(this::frySpam);
            Weft.spawn(this::boilEgg);
        }
        for (int dish = 0; dish < 2; dish++) {
            report("The " + plate.receive() + " is on the plate");
        }
        report("The meal is done");
    }

    private void frySpam() {
        Weft.sleep(ofSeconds(2));
        report("Turning the spam");
        Weft.sleep(ofSeconds(1));
        plate.send("spam");
    }

    private void boilEgg() {
        Weft.sleep(ofSeconds(2));
        plate.send("egg");
    }

    private void report(String event) {
        long tenths = (System.nanoTime() - start) / 100_000_000;
        IO.println(tenths / 10 + "." + tenths % 10 + "  " + event);
    }
}
