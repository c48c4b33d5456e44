/** Connections to SQLite and PostgreSQL, and statements on them. Not part of the API. */
package weft.crawl.sql;
