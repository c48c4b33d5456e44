/**
 * The machinery under {@link weft.Weft}. Not part of the API, though the class path cannot hide it.
 *
 * <p>Start with {@link weft.hub.Hub}, the loop, and {@link weft.hub.Fiber}, the wait primitive. Unless it says
 * otherwise, an object here is touched only on its hub, and so has no locks.
 *
 * <p>Code on a hub runs either in a fiber or on the <i>bare carrier</i>, between fibers. The bare carrier must never
 * take a lock that a fiber can take: the lock may be promised to a fiber that only this carrier can run. So it does
 * not log, and calls no code but Weft's own.
 */
package weft.hub;
