package weft.examples;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import weft.Channel;
import weft.Weft;
import weft.sync.Condition;
import weft.sync.Semaphore;

/**
 * One small crawler, whose idle workers wait in three ways. The site is made up, and the clock is virtual, so the
 * figures are the same on every run.
 */
final class CrawlerWaits {
    private static final int PAGES = 200;
    private static final int WORKERS = 16;

    private record Task(int page, Duration added) {}

    /** How a worker waits for a task, and how it is told of one. */
    private record Way(String name, Runnable await, Runnable signal, boolean countsTasks) {}

    private final Way way;
    private final Queue<Task> tasks = new ArrayDeque<>();
    private final SortedSet<Integer> found = new TreeSet<>();
    private final Channel<Integer> finished = new Channel<>(PAGES);
    private Duration pickUpDelays = Duration.ZERO;
    private int idleWakeUps;

    private CrawlerWaits(Way way) {
        this.way = way;
    }

    static void main(String[] args) throws Exception {
        Condition added = new Condition();
        Semaphore permits = new Semaphore(0);
        IO.println("%-20s%6s%16s%16s%10s".formatted("", "pages", "idle wake-ups", "pick-up delay", "took"));
        Set<Set<Integer>> results = new HashSet<>();
        for (Way way : List.of(
                new Way("poll with sleep", () -> Weft.sleep(Duration.ofMillis(100)), () -> {}, false),
                new Way("condition variable", added::await, added::signal, false),
                new Way("semaphore", permits::acquire, permits::release, true))) {
            results.add(Weft.hub().virtualClock().run(new CrawlerWaits(way)::crawl));
        }
        IO.println(results.size() == 1 ? "All three found the same pages." : "They found different pages.");
    }

    private Set<Integer> crawl() {
        for (int i = 0; i < WORKERS; i++) {
            Weft.spawnDaemon(this::work);
        }
        add(0);
        for (int done = 0; done < found.size(); done++) {
            finished.receive();
        }
        IO.println(String.format(
                Locale.ROOT,
                "%-20s%6d%16d%13.1f ms%8.1f s",
                way.name,
                found.size(),
                idleWakeUps,
                pickUpDelays.toNanos() / 1e6 / found.size(),
                Weft.elapsed().toMillis() / 1e3));
        return found;
    }

    private void work() {
        while (true) {
            Task task = take();
            pickUpDelays = pickUpDelays.plus(Weft.elapsed().minus(task.added));
            fetchLinks(task.page).forEach(this::add);
            finished.send(task.page);
        }
    }

    /** A semaphore has a permit for each task, so it is always asked. The others are asked only when there is none,
     * so a worker that has just added tasks can take one from under the worker that it woke. */
    private Task take() {
        for (boolean mustWait = way.countsTasks || tasks.isEmpty(); mustWait; mustWait = tasks.isEmpty()) {
            way.await.run();
            idleWakeUps += tasks.isEmpty() ? 1 : 0;
        }
        return tasks.remove();
    }

    private void add(int page) {
        if (page < PAGES && found.add(page)) {
            tasks.add(new Task(page, Weft.elapsed()));
            way.signal.run();
        }
    }

    /** Every tenth page lists nine articles and the next list. An article links back to its list. */
    private static List<Integer> fetchLinks(int page) {
        Weft.sleep(Duration.ofMillis(page % 10 == 0 ? 730 : 20 + page * 37 % 200));
        return page % 10 == 0
                ? IntStream.rangeClosed(page + 1, page + 10).boxed().toList()
                : List.of(page - page % 10);
    }
}
