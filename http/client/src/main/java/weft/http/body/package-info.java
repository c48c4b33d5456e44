/** What a request sends after its head: bytes, a file, or what the user writes. Not part of the API. */
package weft.http.body;
