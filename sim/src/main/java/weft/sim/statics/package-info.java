/**
 * Gives a simulation its own copies of static fields, so that no run leaves anything to the next. {@link weft.sim.statics.Plan}
 * decides which, from class files alone, and so alike in every JVM.
 */
package weft.sim.statics;
