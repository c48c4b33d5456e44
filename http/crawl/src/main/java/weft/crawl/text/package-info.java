/** Makes a page's markup into plain text or Markdown, and finds its main content. Not part of the API. */
package weft.crawl.text;
