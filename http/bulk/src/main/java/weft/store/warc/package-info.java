/** Writes and scans WARC files. Not part of the API. */
package weft.store.warc;
