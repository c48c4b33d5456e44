/**
 * What rewritten code calls. Each {@link weft.sim.rewrite.Hook} says where it goes. Outside a simulation, and in a static
 * initialiser, it does what the JDK would.
 */
package weft.sim.hooks;
