/** A small HTTP/1.1 and HTTP/2 server, for hosts. */
package weft.sim.http;
