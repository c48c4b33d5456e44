package weft.sim.machine;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import weft.sim.trace.Steps;

/**
 * Forces threads to switch. As at a change point of PCT, the thread drops below all others, and goes on when none of them can run.
 *
 * <p>PCT draws its change points from all the steps of a run, so a busy loop takes nearly all. Here each seed samples a share of the
 * <em>sites</em>, and the chance of a switch on a thread's nth visit to one falls as 1/n. So a line that runs once has the chance of one
 * that runs all the time. In half the seeds all threads stop at the same visits, which gathers them inside one window.
 *
 * <p>Computing takes no time, so work that begins a millisecond apart would never overlap. For that a search may <em>stall</em> the
 * thread: it then also waits for the packets and timers of the next few milliseconds.
 */
final class Switches {
    private static final int SAMPLE_BITS = 31;
    /** A seed samples one site in so many. The longer the way between two threads' parts in a race, the fewer it bears. */
    private static final int[] OWN_RARITIES = {1, 1, 2, 2, 4, 4, 8, 8, 16, 64};

    private static final int[] LIBRARY_RARITIES = {2, 4, 4, 8, 8, 16, 32, 64, 256};
    /** The others may be spinning until it goes on. */
    private static final long MOST_TURNS_HELD = 500;
    /** Past this, a turn is a computation, which the counting would slow. */
    private static final int MOST_VISITS_IN_A_TURN = 10_000;

    private static final long LONGEST_STALL_NANOS = 20_000_000;
    private static final long STALLED_NANOS_PER_SECOND = 100_000_000;
    private static final int MOST_OTHERS_NAMED = 3;

    /** A strand that is switched out. A tasklet keeps its whole hub waiting, so that is resumed through the hub's loop. */
    static final class Hold {
        final Strand strand;
        final long since;
        final long until;
        final long turn;
        final Set<String> others = new LinkedHashSet<>();
        Strand resumed;

        Hold(Strand strand, long since, long until, long turn) {
            this.strand = strand;
            this.resumed = strand;
            this.since = since;
            this.until = until;
            this.turn = turn;
        }
    }

    private final Machine machine;
    private final Steps steps;
    private final long multiplier;
    private final long offset;
    private final long ownShare;
    private final long libraryShare;
    private final boolean stalls;
    private final boolean stopsAllAlike;
    private final Queue<Hold> held = new PriorityQueue<>(
            Comparator.<Hold>comparingLong(hold -> hold.until).thenComparingLong(hold -> hold.turn));

    private int count;
    private int visitsLeft;
    private boolean anyThreads;
    private long stalledSecond;
    private long stalledNanos;

    Switches(Machine machine, Steps steps, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        this.machine = machine;
        this.steps = steps;
        this.multiplier = random.nextLong();
        this.offset = random.nextLong();
        this.ownShare = drawShare(random, OWN_RARITIES);
        // A library fills its caches in the first run only, and a switch there would make that run differ.
        this.libraryShare = steps.isSearch() && random.nextInt(5) > 0 ? drawShare(random, LIBRARY_RARITIES) : 0;
        this.stalls = steps.isSearch() && random.nextBoolean();
        this.stopsAllAlike = random.nextBoolean();
    }

    int count() {
        return count;
    }

    /** Tasklets alone have nobody to switch to. */
    void noteThread() {
        anyThreads = true;
        visitsLeft = MOST_VISITS_IN_A_TURN;
    }

    void beforeTurn(Strand strand) {
        visitsLeft = anyThreads ? MOST_VISITS_IN_A_TURN : 0;
        if (steps.isReplay() && strand.isProgramsOwn()) {
            for (Hold hold : held) {
                if (hold.others.size() < MOST_OTHERS_NAMED
                        && !hold.resumed.equals(strand)
                        && strand.host.equals(hold.strand.host)) {
                    hold.others.add(strand.title());
                }
            }
        }
    }

    boolean isSampled(int site) {
        if (visitsLeft == 0) {
            return false;
        }
        long share = Site.isInLibrary(site) ? libraryShare : Site.isOnSharedState(site) ? ownShare : ownShare / 4;
        return (site * multiplier + offset) >>> (Long.SIZE - SAMPLE_BITS) < share;
    }

    /** For a sampled site. Returns the hold if the caller is to be switched out. */
    @Nullable
    Hold visit(Strand caller, int site, boolean othersAreReady, boolean mayStall) {
        visitsLeft--;

        int visits = caller.visits().merge(site, 1, Integer::sum);
        long key = Chance.mix(Chance.mix(caller.key, site), visits);
        if (stopsAllAlike ? Chance.mix(offset + site, visits) % visits != 0 : key % (visits + 1) != 0) {
            return null;
        }
        long now = machine.elapsedNanos();
        long stall = stalls && mayStall ? stallFor(key) : 0;
        boolean changesAnything = othersAreReady
                || (!held.isEmpty() && held.element().until <= now + stall)
                || machine.clock().nanosToNextTimer() <= stall;
        return changesAnything && steps.take(key) ? begin(new Hold(caller, now, now + stall, machine.turns())) : null;
    }

    /** Call once the strand has left the carrier. */
    void add(Hold hold, Strand resumed) {
        hold.resumed = resumed;
        held.add(hold);
    }

    /** The next strand to go on, if it has waited for too long, or if nothing else can run before its stall is over. */
    @Nullable
    Strand release(boolean othersAreReady) {
        Hold first = held.peek();
        if (first == null) {
            return null;
        }
        boolean waits = othersAreReady || machine.clock().nanosToNextTimer() <= first.until - machine.elapsedNanos();
        return waits && machine.turns() - first.turn < MOST_TURNS_HELD ? null : end(held.remove());
    }

    boolean holdsAny() {
        return !held.isEmpty();
    }

    List<Strand> releaseAll() {
        List<Strand> all = new ArrayList<>();
        while (!held.isEmpty()) {
            all.add(held.remove().resumed);
        }
        return all;
    }


    private static long drawShare(SplittableRandom random, int[] rarities) {
        return (1L << SAMPLE_BITS) / rarities[random.nextInt(rarities.length)];
    }

    /** Half are plain switches, and the others stall for 2.5, 5, 10 or 20 ms. */
    private long stallFor(long key) {
        long second = machine.elapsedNanos() / 1_000_000_000;
        if (second != stalledSecond) {
            stalledSecond = second;
            stalledNanos = 0;
        }
        int draw = Math.floorMod(Chance.mix(key, 0), 8);
        return draw < 4 ? Math.clamp(STALLED_NANOS_PER_SECOND - stalledNanos, 0, LONGEST_STALL_NANOS >> draw) : 0;
    }

    private Hold begin(Hold hold) {
        count++;
        if (steps.isReplay()) {
            machine.owner().switchedOut(hold.strand.host, hold.strand.title() + " is switched out");
        }
        return hold;
    }

    private Strand end(Hold hold) {
        stalledNanos += machine.elapsedNanos() - hold.since;
        if (steps.isReplay()) {
            machine.owner()
                    .switchedIn(
                            hold.strand.host,
                            hold.strand.title() + " goes on"
                                    + (hold.others.isEmpty() ? "" : ", after " + String.join(", ", hold.others)));
        }
        return hold.resumed;
    }
}
