/** Recognises a loop that waits by spinning, and puts hooks into the JDK at which it can give way. Not part of the API. */
package weft.spin;
