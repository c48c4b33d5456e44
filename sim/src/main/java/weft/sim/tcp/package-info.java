/** The network in memory: hosts, the links between them, TCP, UDP and the DNS. */
package weft.sim.tcp;
