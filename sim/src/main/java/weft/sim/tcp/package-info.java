/** The network in memory: hosts, the links between them, and TCP. */
package weft.sim.tcp;
