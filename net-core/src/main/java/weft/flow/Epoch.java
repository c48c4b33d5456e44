package weft.flow;

/**
 * How one input's way through a flow ended.
 *
 * @param <I> the input
 * @param <O> the flow's output
 */
public sealed interface Epoch<I, O> {
    /** The input's place among the inputs, from 0. */
    long index();

    I input();

    /** The output emitted. */
    record Value<I, O>(long index, I input, O value) implements Epoch<I, O> {}

    /** The output emitted nothing, or was skipped. */
    record Skipped<I, O>(long index, I input) implements Epoch<I, O> {}

    /** The step of that name threw, and the epoch's other steps were killed. Later failures are suppressed on the first. */
    record Failed<I, O>(long index, I input, String step, Exception failure) implements Epoch<I, O> {}
}
