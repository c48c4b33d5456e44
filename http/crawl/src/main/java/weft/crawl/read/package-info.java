/** Finds the text and the links in a body. It does no I/O, and runs off the hub. */
package weft.crawl.read;
