/** One running crawler: its frontier, its visits and its writer. Not part of the API. */
package weft.crawl.run;
