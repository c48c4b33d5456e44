/**
 * The content codings, read as browsers read them. Not part of the API.
 *
 * <p>A decoder is for one reader at a time.
 */
package weft.http.coding;
