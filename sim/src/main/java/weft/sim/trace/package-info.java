/** Who sent what when, and when it arrived. */
package weft.sim.trace;
