/** File work off the hub, hashes, and words for I/O errors. Not part of the API. */
package weft.store.io;
