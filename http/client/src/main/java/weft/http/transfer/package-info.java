/** Downloads and event streams, which may outlast many connections. They use the public API alone. Not part of the API. */
package weft.http.transfer;
