/** What is inside a request, a call and a reply, and what one fetch keeps track of. Not part of the API. */
package weft.http.call;
