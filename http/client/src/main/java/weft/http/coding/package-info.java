/** The content codings, read as browsers read them. Not part of the API. */
package weft.http.coding;
