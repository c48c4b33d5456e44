/** That network as NIO: selectors, channels, pipes, and the channels' views as sockets. */
package weft.sim.nio;
