/** Simulations: named hosts on one hub, in virtual time, with faults from a seed. Start at {@link weft.sim.Simulation}. */
@NullMarked // The shaded descriptor cannot carry it.
package weft.sim;

import org.jspecify.annotations.NullMarked;
