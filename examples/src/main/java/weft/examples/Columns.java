package weft.examples;

import java.util.List;
import weft.Weft;

/** Three tasklets each print a list. They take turns, so the lists come out as columns until the shorter ones end. */
final class Columns {
    private static final int WIDTH = 10;

    private Columns() {}

    static void main(String[] args) throws Exception {
        Weft.run(() -> {
            Weft.spawn(() -> print(0, List.of("one", "two", "three", "four")));
            Weft.spawn(() -> print(1, List.of("red", "green")));
            Weft.spawn(() -> print(2, List.of("spam", "egg", "beans")));
        });
    }

    private static void print(int column, List<String> words) {
        for (String word : words) {
            IO.println(" ".repeat(column * WIDTH) + word);
            Weft.schedule();
        }
    }
}
