/** What the command takes over from curl: the forms of its values, its files, and the names of its options. */
package weft.cli.curl;
