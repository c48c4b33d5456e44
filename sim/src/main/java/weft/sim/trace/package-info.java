/** What a run has done: its events, and the steps that its seed took. */
package weft.sim.trace;
