/** Decides which static fields each run, or each host, has of its own: from class files alone, and so alike in every JVM. */
package weft.sim.plans;
