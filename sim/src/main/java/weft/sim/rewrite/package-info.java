/** Puts hooks into the JVM's classes. It changes only the bodies of methods, and so reaches classes that are loaded already. */
package weft.sim.rewrite;
