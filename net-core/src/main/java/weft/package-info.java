/** Tasklets and channels: plain blocking code, run concurrently on one thread. Start at {@link weft.Weft}. */
package weft;
