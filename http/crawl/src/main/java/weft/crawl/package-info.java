/** A {@link weft.crawl.Crawler} fills a {@link weft.crawl.CrawlDatabase} with the pages of some sites. */
package weft.crawl;
