/** The entry point of {@code -javaagent:weft-net-core.jar}. Not part of the API. */
package weft.agent;
