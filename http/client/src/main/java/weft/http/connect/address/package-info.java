/** Which addresses are public, and which go through a proxy. Not part of the API. */
package weft.http.connect.address;
