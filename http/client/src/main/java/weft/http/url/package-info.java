/** HTTP URLs, read as a browser reads them: by the WHATWG URL Standard. Not part of the API. */
package weft.http.url;
