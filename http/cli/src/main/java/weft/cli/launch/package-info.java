/** What makes the command start and run quickly: the libraries for its AOT cache, and native cryptography. */
package weft.cli.launch;
