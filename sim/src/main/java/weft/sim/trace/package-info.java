/** Who sent what when. */
package weft.sim.trace;
