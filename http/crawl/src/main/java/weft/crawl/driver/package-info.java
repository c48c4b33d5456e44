/** What the PostgreSQL driver loads by name. */
package weft.crawl.driver;
