package weft.flow.graph;

import static weft.flow.graph.EpochState.DOOMED;
import static weft.flow.graph.EpochState.EMITTED;
import static weft.flow.graph.EpochState.HELD;
import static weft.flow.graph.EpochState.RELEASED;
import static weft.flow.graph.EpochState.SILENT;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Says which steps are ready, and which epochs have ended. It runs nothing.
 *
 * <p>An epoch is a small number, which is used again once {@link #nextEnded} has returned it; a subepoch's, once its
 * gather is done. A <i>job</i> is a step in an epoch, packed in a long. Every job that {@link #nextReady} returns
 * must be reported {@link #done} or {@link #expand expanded}.
 *
 * <p>A step is <i>decided</i> when it has emitted or is silent. That resolves each edge out of it, once. When a step's
 * last edge is resolved it is ready, or silent if a required input was.
 */
public final class Scheduler {
    public static final int NONE = -1;

    private final Graph graph;
    private final Tables tables;
    private final Throttle[] throttles;
    private final Throttle[] ordered;
    private final LongQueue ready = new LongQueue();
    private final LongQueue ended = new LongQueue();
    private final LongQueue unused = new LongQueue();

    /** Jobs that have turned out silent. A queue, where recursion would overflow on a long chain. */
    private final LongQueue falling = new LongQueue();

    private final EpochState roots = new EpochState(NONE, 0);
    private EpochState[] epochs = {};

    /** The root epochs that have expired, and not yet ended. */
    private int expiring;

    /** A step's limit or order. */
    private static final class Throttle {
        final int step;
        final boolean ordered;
        final int[] path;
        final SequencedSet<Long> held = new LinkedHashSet<>();
        int free;

        /** The root epoch whose turn it is, or the ring's head if all have passed. */
        EpochState turn;

        Throttle(Graph graph, int step, EpochState head) {
            this.step = step;
            this.ordered = graph.steps.get(step).ordered;
            this.free = graph.steps.get(step).limit;
            this.path = graph.pathDown(Graph.INPUT, step);
            this.turn = head;
        }
    }

    public Scheduler(Graph graph) {
        this.graph = graph;
        this.tables = new Tables(graph);
        this.throttles = IntStream.range(0, graph.size())
                .mapToObj(step -> new Throttle(graph, step, roots))
                .toArray(Throttle[]::new);
        this.ordered = Stream.of(throttles).filter(throttle -> throttle.ordered).toArray(Throttle[]::new);
    }

    public static int epochOf(long job) {
        return (int) (job >>> 32);
    }

    public static int stepOf(long job) {
        return (int) job;
    }

    /** Begins a root epoch, whose input has emitted. */
    public int start() {
        EpochState epoch = open(Graph.INPUT);
        epoch.root = epoch;
        epoch.parent = epoch;
        epoch.earlier = roots.earlier;
        epoch.later = roots;
        roots.earlier.later = epoch;
        roots.earlier = epoch;
        for (Throttle throttle : ordered) {
            throttle.turn = throttle.turn.number == NONE ? epoch : throttle.turn;
        }
        decide(epoch, Graph.INPUT, true);
        settle();
        return epoch.number;
    }

    /** Returns a job, or {@link #NONE}. */
    public long nextReady() {
        while (!ready.isEmpty()) {
            long job = ready.remove();
            if (expiring == 0 || !epochs[epochOf(job)].root.expired) {
                return job;
            }
            done(job, false);
        }
        return NONE;
    }

    public void done(long job, boolean emitted) {
        EpochState epoch = epochs[epochOf(job)];
        int step = stepOf(job);
        if (epoch.states[step] != RELEASED) {
            throw notRunning(job);
        }
        if (tables.special[step]) {
            freeSlot(throttles[step]);
        }
        decide(epoch, step, emitted);
        settle();
    }

    /** Ends a split, and begins that many subepochs. Returns them. */
    public int[] expand(long job, int count) {
        EpochState parent = epochs[epochOf(job)];
        int element = tables.elements[stepOf(job)];
        EpochState[] children = new EpochState[count];
        parent.states[tables.gathers[element]] += count;
        parent.setChildren(element, children);
        for (int i = 0; i < count; i++) {
            EpochState child = open(element);
            children[i] = child;
            child.root = parent.root;
            child.parent = parent;
            for (Tables.SideEdge edge : tables.sideEdgesInto[element]) {
                EpochState outer = parent.within(graph.source(edge.from()));
                if (outer.isDecided(edge.from())) {
                    resolve(child, edge.to(), edge.optional() || outer.states[edge.from()] == EMITTED);
                }
            }
            decide(child, element, true);
        }
        done(job, true);
        return Stream.of(children).mapToInt(child -> child.number).toArray();
    }

    /** No more of a root epoch's steps become ready. It ends when those that are running are done. */
    public void expire(int root) {
        EpochState epoch = epochs[root];
        if (!epoch.expired) {
            epoch.expired = true;
            expiring++;
            dropHeld(epoch);
            settle();
        }
    }

    /** Returns a root epoch of which every step is decided, or {@link #NONE}. */
    public int nextEnded() {
        if (ended.isEmpty()) {
            return NONE;
        }
        int epoch = (int) ended.remove();
        unused.add(epoch);
        return epoch;
    }

    private EpochState open(int source) {
        if (unused.isEmpty()) {
            int known = epochs.length;
            epochs = Arrays.copyOf(epochs, known + 1 + known / 2);
            for (int number = known; number < epochs.length; number++) {
                epochs[number] = new EpochState(number, graph.size());
                unused.add(number);
            }
        }
        EpochState epoch = epochs[(int) unused.remove()];
        System.arraycopy(tables.inputCounts, 0, epoch.states, 0, epoch.states.length);
        epoch.turnsPassed = null;
        epoch.source = source;
        epoch.undecided = tables.stepCounts[source];
        epoch.expired = false;
        return epoch;
    }

    private void decide(EpochState epoch, int step, boolean emitted) {
        int[] states = epoch.states;
        states[step] = emitted ? EMITTED : SILENT;
        for (int edge : tables.edges[step]) {
            int target = edge >> 2;
            if (!emitted || (edge & Tables.TO_SPECIAL) != 0) {
                resolve(epoch, target, emitted || (edge & Tables.OPTIONAL) != 0);
            } else if (--states[target] == 0) {
                release(epoch, target);
            } else if (states[target] == DOOMED) {
                falling.add(job(epoch, target));
            }
        }
        if (tables.special[step]) {
            decideSpecial(epoch, step, emitted);
        }
        if (--epoch.undecided == 0) {
            end(epoch);
        }
    }

    private void decideSpecial(EpochState epoch, int step, boolean emitted) {
        for (Tables.SideEdge edge : tables.sideEdgesFrom[step]) {
            resolveBelow(epoch, edge, 0, emitted || edge.optional());
        }
        int element = tables.elements[step];
        if (tables.gathers[element] == step) {
            for (EpochState child : epoch.children(element)) {
                unused.add(child.number);
            }
            epoch.setChildren(element, null);
        }
    }

    private void resolveBelow(EpochState epoch, Tables.SideEdge edge, int level, boolean satisfied) {
        if (level == edge.path().length) {
            resolve(epoch, edge.to(), satisfied);
            return;
        }
        for (EpochState child : epoch.children(edge.path()[level])) {
            resolveBelow(child, edge, level + 1, satisfied);
        }
    }

    private void resolve(EpochState epoch, int step, boolean satisfied) {
        int state = (epoch.states[step] - 1) | (satisfied ? 0 : DOOMED);
        epoch.states[step] = state;
        if (state == 0 && !tables.special[step]) {
            release(epoch, step);
        } else if (state == DOOMED || (state == 0 && epoch.root.expired)) {
            falling.add(job(epoch, step));
        } else if (state == 0) {
            admit(epoch, throttles[step]);
        }
    }

    private void admit(EpochState epoch, Throttle throttle) {
        epoch.states[throttle.step] = HELD;
        if (!throttle.ordered) {
            if (throttle.free > 0) {
                throttle.free--;
                release(epoch, throttle.step);
            } else {
                throttle.held.add(job(epoch, throttle.step));
            }
        }
    }

    private void freeSlot(Throttle throttle) {
        if (!throttle.held.isEmpty()) {
            release(epochs[epochOf(throttle.held.removeFirst())], throttle.step);
        } else if (!throttle.ordered) {
            throttle.free++;
        }
    }

    private void release(EpochState epoch, int step) {
        epoch.states[step] = RELEASED;
        ready.add(job(epoch, step));
    }

    private void end(EpochState epoch) {
        if (epoch.source != Graph.INPUT) {
            resolve(epoch.parent, tables.gathers[epoch.source], true);
            return;
        }
        for (Throttle throttle : ordered) {
            throttle.turn = throttle.turn.number == epoch.number ? epoch.later : throttle.turn;
        }
        epoch.earlier.later = epoch.later;
        epoch.later.earlier = epoch.earlier;
        expiring -= epoch.expired ? 1 : 0;
        ended.add(epoch.number);
    }

    private void settle() {
        if (!falling.isEmpty() || ordered.length > 0) {
            skipAndPassTurns();
        }
    }

    private void skipAndPassTurns() {
        while (!falling.isEmpty()) {
            long job = falling.remove();
            decide(epochs[epochOf(job)], stepOf(job), false);
        }
        for (Throttle throttle : ordered) {
            while (throttle.turn.number != NONE && passesTurn(throttle, throttle.turn, 0)) {
                throttle.turn = throttle.turn.later;
            }
        }
    }

    /** Releases the step where its turn has come. Returns whether the epoch has no more use for the turn. */
    private boolean passesTurn(Throttle throttle, EpochState epoch, int level) {
        int step = throttle.step;
        if (level == throttle.path.length) {
            if (epoch.states[step] == HELD) {
                release(epoch, step);
            }
            return epoch.isDecided(step) || (epoch.states[step] >= 0 && epoch.root.expired);
        }
        int element = throttle.path[level];
        EpochState[] children = epoch.children(element);
        int[] passed = epoch.turnsPassed == null ? new int[epoch.states.length] : epoch.turnsPassed;
        epoch.turnsPassed = passed;
        while (passed[step] < children.length && passesTurn(throttle, children[passed[step]], level + 1)) {
            passed[step]++;
        }
        return passed[step] >= children.length
                && (epoch.root.expired || epoch.isDecided(graph.steps.get(element).split));
    }

    private void dropHeld(EpochState epoch) {
        for (int step = 0; step < epoch.states.length; step++) {
            if (epoch.states[step] == HELD) {
                falling.add(job(epoch, step));
                throttles[step].held.remove(job(epoch, step));
            }
            for (EpochState child : epoch.children(step)) {
                dropHeld(child);
            }
        }
    }

    private IllegalStateException notRunning(long job) {
        return new IllegalStateException("'" + graph.name(stepOf(job)) + "' is not running in epoch " + epochOf(job));
    }

    private static long job(EpochState epoch, int step) {
        return ((long) epoch.number << 32) | step;
    }
}
