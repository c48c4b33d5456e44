/** A small Spring Boot service that uses Weft as docs/services.md says. */
package weft.shop;
