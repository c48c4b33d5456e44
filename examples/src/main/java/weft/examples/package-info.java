/** One small program for each idea. {@code ./weft example} lists them. */
package weft.examples;
