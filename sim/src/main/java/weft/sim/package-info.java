/** Simulations: named hosts on one hub, in virtual time, with faults from a seed. Start at {@link weft.sim.Simulation}. */
package weft.sim;
