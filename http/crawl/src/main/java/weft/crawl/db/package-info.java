/** The crawl's tables, and the transactions that read, write and migrate them. Not part of the API. */
package weft.crawl.db;
