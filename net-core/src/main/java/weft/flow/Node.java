package weft.flow;

import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import weft.flow.graph.Graph;
import weft.flow.graph.Graph.Edge;

/**
 * A value that each epoch may have, while a {@link Flow} is wired. Every method makes a new node out of older ones, so no
 * cycle can be written.
 *
 * <p>A step that returns null emits nothing. What requires it is then skipped, and emits nothing either.
 *
 * @param <T> the value
 */
@SuppressWarnings({"exports", "unchecked"}) // JSpecify is optional for users. The wiring's types vouch for the casts.
public sealed class Node<T> {
    /** Code with one input. It may block. */
    @FunctionalInterface
    public interface Mapper<T, R> {
        @Nullable
        R apply(T input) throws Exception;
    }

    /** Code with two inputs. It may block. */
    @FunctionalInterface
    public interface Joiner<T, U, R> {
        @Nullable
        R apply(T first, U second) throws Exception;
    }

    /** Code that decides whether a value goes on. It may block. */
    @FunctionalInterface
    public interface Test<T> {
        boolean passes(T input) throws Exception;
    }

    final Wiring wiring;
    final int step;

    Node(Wiring wiring, int step) {
        this.wiring = wiring;
        this.step = step;
    }

    /** A step that requires this value. */
    public <R> Step<R> then(Mapper<? super T, ? extends R> code) {
        return call("then", code, false);
    }

    /** A step that emits this value if it passes, and otherwise nothing. */
    public Step<T> filter(Test<? super T> test) {
        return call("filter", value -> test.passes(value) ? value : null, false);
    }

    /** A step that requires both values. Inside an {@link #each}, one of them may be from outside it. */
    public <U, R> Step<R> join(Node<U> other, Joiner<? super T, ? super U, ? extends R> code) {
        Wiring.Call call =
                new Wiring.Call(step, wiring.own(other), (first, second) -> code.apply((T) first, (U) second), false);
        return new Step<>(wiring, wiring.add("join", call, Edge.required(step), Edge.required(other.step)));
    }

    /** This value once it is decided, and an empty one if it was not emitted. What takes this is not skipped for it. */
    public Node<Optional<T>> optional() {
        return new Node<>(wiring, wiring.add("optional", new Wiring.Wrap(step), new Edge(step, true)));
    }

    /**
     * Runs a subepoch for each element, and gathers their results in the elements' order. It leaves out those that emit
     * nothing. No elements give an empty list.
     *
     * @param elements takes this value apart
     * @param body wires one element's steps, and is called once, now
     */
    public <E, R> Node<List<R>> each(
            Mapper<? super T, ? extends Collection<? extends E>> elements, Function<Node<E>, Node<R>> body) {
        int split = call(
                        "each",
                        value -> {
                            Collection<? extends E> all = elements.apply(value);
                            return all == null
                                    ? null
                                    : all.stream()
                                            .map(one ->
                                                    Objects.requireNonNull(one, "An element of an each cannot be null"))
                                            .toList();
                        },
                        true)
                .step;
        Node<E> element = new Node<>(wiring, wiring.graph.openMap(split));
        Node<R> result = body.apply(element);
        // One from outside is passed through a step inside, so that each subepoch waits for it.
        int inside = wiring.graph.source(wiring.own(result)) == element.step
                ? result.step
                : element.join(result, (_, value) -> value).step;
        return new Node<>(wiring, wiring.define(wiring.graph.closeMap(element.step), new Wiring.Gather(split, inside)));
    }

    private <R> Step<R> call(String kind, Mapper<? super T, ? extends R> code, boolean splits) {
        Wiring.Call call = new Wiring.Call(step, step, (value, _) -> code.apply((T) value), splits);
        return new Step<>(wiring, wiring.add(kind, call, Edge.required(step)));
    }

    /** A node whose value comes from code, which runs in a tasklet of its own. Each method returns this step. */
    public static final class Step<T> extends Node<T> {
        private Step(Wiring wiring, int step) {
            super(wiring, step);
        }

        /** Runs it in at most so many epochs and subepochs at once. */
        public Step<T> limit(int atOnce) {
            if (atOnce < 1) {
                throw new IllegalArgumentException("A step's limit must be at least 1, not " + atOnce);
            }
            graph().limit(step, atOnce);
            return this;
        }

        /** Runs it one at a time, in the order of the inputs and then of the elements. Who skips it, or fails, passes. */
        public Step<T> ordered() {
            graph().order(step);
            return this;
        }

        /** Names it, for {@link Epoch.Failed} and for reports on its tasklets. */
        public Step<T> named(String name) {
            graph().rename(step, Objects.requireNonNull(name));
            return this;
        }

        private Graph graph() {
            wiring.checkOpen();
            return wiring.graph;
        }
    }
}
