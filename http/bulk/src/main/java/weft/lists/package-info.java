/** Reads lists of URLs as people save them: plain, CSV or TSV. */
package weft.lists;
