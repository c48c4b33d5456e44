/**
 * What a request sends after its head: bytes, a file, or what the user writes. Not part of the API.
 *
 * <p>Contents are immutable, but for whether they are spent.
 */
package weft.http.body;
