/** Reads lists of URLs as people save them: plain, as a table or a workbook, or as JSON Lines. */
package weft.lists;
