/**
 * Locks for the tasklets of one hub. They are first come, first served, safe under kill, and seen by the deadlock
 * report. They use only what {@code weft} exports.
 */
package weft.sync;
