/**
 * What is inside a request, a call and a reply, and what one fetch keeps track of. Not part of the API.
 *
 * <p>Requests, calls and heads are immutable. The rest belongs to one fetch, and is used by one thread at a time
 * unless its class says otherwise.
 */
package weft.http.call;
