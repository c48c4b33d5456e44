package weft.flow;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weft.Tasklet;
import weft.TaskletExit;
import weft.Weft;
import weft.flow.graph.Graph;
import weft.flow.graph.Scheduler;
import weft.hub.Fiber;
import weft.hub.Outcome;
import weft.sync.Condition;
import weft.sync.Semaphore;

/** Runs what the scheduler says is ready, and holds the values. No tasklet is in charge: whichever ends a step goes on. */
final class FlowRun<I, O> {
    private final Wiring wiring;
    private final int output;
    private final Scheduler scheduler;
    private final List<@Nullable Frame> frames = new ArrayList<>();
    private final ArrayDeque<Epoch<I, O>> ended = new ArrayDeque<>();
    private final Condition news = new Condition();
    private int inFlight;
    private boolean inputsEnded;
    private boolean closed;
    private @Nullable Exception inputFailure;

    /** What a root epoch and its subepochs share. */
    private static final class Root {
        final long index;
        final int number;

        /** Those that have begun. One that was killed before it began could not report that it is done. */
        final Set<Tasklet<?>> running = new LinkedHashSet<>();

        String failedStep = "";

        @Nullable
        Exception failure;

        Root(long index, int number) {
            this.index = index;
            this.number = number;
        }
    }

    /** The values of one epoch or subepoch, by step. A split's is its subepochs' frames. */
    private final class Frame {
        final Root root;
        final @Nullable Frame parent;
        final int number;
        final int source;
        final @Nullable Object[] values = new Object[wiring.graph.size()];

        Frame(Root root, @Nullable Frame parent, int number, int source, Object value) {
            this.root = root;
            this.parent = parent;
            this.number = number;
            this.source = source;
            values[source] = value;
            while (frames.size() <= number) {
                frames.add(null);
            }
            frames.set(number, this);
        }

        Object valueOf(int step) {
            return Objects.requireNonNull(
                    wiring.graph.source(step) == source
                            ? values[step]
                            : Objects.requireNonNull(parent).valueOf(step));
        }
    }

    FlowRun(Wiring wiring, int output) {
        this.wiring = wiring;
        this.output = output;
        this.scheduler = new Scheduler(wiring.graph);
    }

    void run(Iterable<? extends I> inputs, int size, Consumer<Epoch<I, O>> out) {
        Semaphore window = new Semaphore(size);
        Weft.spawn(() -> feed(inputs, window)).named("flow input");
        try {
            while (!inputsEnded || inFlight > 0) {
                if (ended.isEmpty()) {
                    news.await();
                } else {
                    out.accept(ended.remove());
                    inFlight--;
                    window.release();
                }
            }
        } finally {
            closed = true;
        }
        if (inputFailure != null) {
            throw Outcome.rethrow(inputFailure);
        }
    }

    private void feed(Iterable<? extends I> inputs, Semaphore window) {
        try {
            Iterator<? extends I> rest = inputs.iterator();
            for (long index = 0; hasNext(rest, window); index++) {
                I input = Objects.requireNonNull(rest.next(), "A flow's input cannot be null");
                int number = scheduler.start();
                var _ = new Frame(new Root(index, number), null, number, Graph.INPUT, input);
                inFlight++;
                advance();
            }
        } catch (Exception e) {
            inputFailure = e;
        }
        inputsEnded = true;
        news.signal();
    }

    private static boolean hasNext(Iterator<?> inputs, Semaphore window) {
        var _ = window.acquire();
        return inputs.hasNext();
    }

    /** Does not switch. */
    private void advance() {
        for (long job = scheduler.nextReady(); job != Scheduler.NONE; job = scheduler.nextReady()) {
            begin(job);
        }
        for (int number = scheduler.nextEnded(); number != Scheduler.NONE; number = scheduler.nextEnded()) {
            ended.add(resultOf(Objects.requireNonNull(frames.set(number, null))));
            news.signal();
        }
    }

    private void begin(long job) {
        Frame frame = Objects.requireNonNull(frames.get(Scheduler.epochOf(job)));
        int step = Scheduler.stepOf(job);
        switch (wiring.workOf(step)) {
            case Wiring.Call call -> Weft.spawn(() -> call(job, frame, call)).named(wiring.graph.name(step));
            case Wiring.Wrap(int input) -> emit(job, frame, Optional.ofNullable(frame.values[input]));
            case Wiring.Gather gather -> emit(job, frame, gather(frame, gather));
        }
    }

    private void call(long job, Frame frame, Wiring.Call call) {
        Root root = frame.root;
        Object value = null;
        root.running.add(Weft.current());
        try {
            if (root.failure == null) {
                value = Weft.scope(() -> call.code().apply(frame.valueOf(call.first()), frame.valueOf(call.second())));
            }
        } catch (Exception | TaskletExit thrown) {
            Throwable failure = Fiber.current("A step").cancellation().failureIn(thrown);
            if (failure instanceof Exception exception && !closed) {
                fail(root, job, exception);
            } else if (failure != null && !(failure instanceof TaskletExit)) {
                throw Outcome.rethrow(failure); // An Error; or no loop is left to take a failed epoch.
            } else if (root.failure == null) {
                fail(root, job, new CancellationException("The step was killed"));
            }
        }
        root.running.remove(Weft.current());
        if (call.splits() && value instanceof List<?> elements && root.failure == null) {
            split(job, frame, elements);
        } else {
            emit(job, frame, value);
        }
        advance();
    }

    private void emit(long job, Frame frame, @Nullable Object value) {
        frame.values[Scheduler.stepOf(job)] = value;
        scheduler.done(job, value != null);
    }

    private void split(long job, Frame frame, List<?> elements) {
        int[] numbers = scheduler.expand(job, elements.size());
        int split = Scheduler.stepOf(job);
        frame.values[split] = IntStream.range(0, numbers.length)
                .mapToObj(i -> new Frame(frame.root, frame, numbers[i], split + 1, elements.get(i)))
                .toList();
    }

    @SuppressWarnings("unchecked")
    private List<Object> gather(Frame frame, Wiring.Gather gather) {
        List<Object> results = new ArrayList<>();
        for (Frame child : (List<Frame>) frame.valueOf(gather.split())) {
            Optional.ofNullable(child.values[gather.result()]).ifPresent(results::add);
            frames.set(child.number, null);
        }
        frame.values[gather.split()] = null;
        return Collections.unmodifiableList(results);
    }

    private void fail(Root root, long job, Exception failure) {
        if (root.failure != null) {
            var _ = Outcome.combine(root.failure, failure);
            return;
        }
        root.failure = failure;
        root.failedStep = wiring.graph.name(Scheduler.stepOf(job));
        root.running.remove(Weft.current());
        root.running.forEach(Tasklet::kill);
        scheduler.expire(root.number);
    }

    @SuppressWarnings("unchecked")
    private Epoch<I, O> resultOf(Frame frame) {
        Root root = frame.root;
        I input = (I) frame.valueOf(Graph.INPUT);
        if (root.failure != null) {
            return new Epoch.Failed<>(root.index, input, root.failedStep, root.failure);
        }
        return frame.values[output] == null
                ? new Epoch.Skipped<>(root.index, input)
                : new Epoch.Value<>(root.index, input, (O) frame.valueOf(output));
    }
}
