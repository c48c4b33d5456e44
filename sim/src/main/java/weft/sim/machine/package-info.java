/**
 * The machine that a simulation runs on: one carrier thread, a virtual clock, and a seeded choice among all that can run.
 *
 * <p>Start with {@link weft.sim.machine.Machine}. This package is not rewritten, so its clocks and its
 * {@code Thread.currentThread()} are the real ones. Unless it says otherwise, an object here is touched only on its carrier.
 */
package weft.sim.machine;
