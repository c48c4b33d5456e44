/** Tells how a run failed: in a few lines, and as a page. */
package weft.sim.report;
