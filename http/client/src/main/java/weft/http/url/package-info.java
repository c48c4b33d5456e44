/** HTTP URLs, read as a browser reads them: by the WHATWG URL Standard. */
package weft.http.url;
