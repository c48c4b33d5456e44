/** Keeps what is fetched: records, bodies and WARC files, in a way that can be resumed. */
package weft.store;
