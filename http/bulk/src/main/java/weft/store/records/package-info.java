/** A job's records: how they are written, read back, and shown as a table. Not part of the API. */
package weft.store.records;
