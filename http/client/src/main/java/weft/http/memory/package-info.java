/**
 * The one budget for what servers can make us hold in memory. Not part of the API.
 *
 * <p>Thread-safe, except for RecentlyUsed and CallerMemory.
 */
package weft.http.memory;
