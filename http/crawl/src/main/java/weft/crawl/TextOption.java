package weft.crawl;

/** How {@link Page#extract} writes a page. */
public enum TextOption {
    /** As GitHub's Markdown, with headings, lists, tables, code, and links to whole URLs. */
    MARKDOWN,
    /** Without navigation, footers, comments and other boilerplate. */
    MAIN
}
