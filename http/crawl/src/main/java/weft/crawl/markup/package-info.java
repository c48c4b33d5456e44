/** Turns HTML and XML into tags and text, in bounded memory and whatever their faults. */
package weft.crawl.markup;
