/** The {@code weft} command. */
package weft.cli;
