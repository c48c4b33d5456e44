/** Connections to SQLite and PostgreSQL, statements on them, and compressed values. Not part of the API. */
package weft.crawl.sql;
