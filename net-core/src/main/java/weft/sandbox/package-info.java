/** What Weft knows of a simulation that it runs in. Not part of the API. */
package weft.sandbox;
