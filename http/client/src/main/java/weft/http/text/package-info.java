/** From bytes to text, by the WHATWG's Encoding, HTML, Fetch and MIME Sniffing standards. */
package weft.http.text;
