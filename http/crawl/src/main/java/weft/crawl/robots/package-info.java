/** robots.txt, by RFC 9309. Not part of the API. */
package weft.crawl.robots;
