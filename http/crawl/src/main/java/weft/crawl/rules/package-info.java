/** Which URLs belong to a crawl, which are traps, and who gets its secrets. Not part of the API. */
package weft.crawl.rules;
