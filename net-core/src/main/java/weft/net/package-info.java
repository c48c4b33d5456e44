/** Sockets that wait on a hub's selector. Start at {@link weft.net.CooperativeSockets}. */
package weft.net;
