/** Gives a simulation its own copies of static fields, so that no run leaves anything to the next. */
package weft.sim.statics;
