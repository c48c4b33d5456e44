/** The one budget for what servers can make us hold in memory. Not part of the API. */
package weft.http.memory;
