/** That network as NIO channels and a selector, which is how sockets and the fetcher reach it. */
package weft.sim.nio;
