/** Lets a kill or a time-out cancel a JDBC statement at its server. */
package weft.jdbc;
