/** The hosts' certificates. */
package weft.sim.tls;
