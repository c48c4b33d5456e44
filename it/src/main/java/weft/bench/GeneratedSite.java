package weft.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static weft.bench.Processes.require;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.commons.io.file.PathUtils;
import weft.crawl.CrawlDatabase;

/** Pages of about 5 KB and 30 links: a menu, ten pages further down a tree, and ten anywhere. */
record GeneratedSite(int pages) {
    static String pathOf(int page) {
        return "/" + page / 1000 + "/" + page + ".html";
    }

    String html(int page) {
        Random random = new Random(page);
        StringBuilder html = new StringBuilder("<!DOCTYPE html><html lang=en><head><meta charset=utf-8><title>");
        html.append(words(random, 5)).append("</title></head><body>");
        links(html, random, IntStream.range(0, 10));
        for (int i = 0; i < 8; i++) {
            html.append("<h2>")
                    .append(words(random, 3))
                    .append("</h2><p>")
                    .append(words(random, 60))
                    .append("</p>\n");
        }
        links(html, random, IntStream.rangeClosed(10 * page + 1, 10 * page + 10).filter(next -> next < pages));
        links(html, random, IntStream.of(random.ints(10, 0, pages).toArray()));
        return html.append("</body></html>").toString();
    }

    void writeTo(Path root) throws IOException {
        for (int page = 0; page < pages; page++) {
            Path file = root.resolve(pathOf(page).substring(1));
            PathUtils.createParentDirectories(file);
            Files.writeString(file, html(page));
        }
    }

    /** Throws unless the database has each page once, with its bytes. Returns when each was fetched, in order. */
    long[] check(String database, String origin) {
        BitSet seen = new BitSet();
        LongStream.Builder millis = LongStream.builder();
        try (CrawlDatabase crawl = CrawlDatabase.open(database)) {
            crawl.pages().forEach(page -> {
                int number = Integer.parseInt(page.url().replaceAll(".*/|\\.html", ""));
                require(page.url().equals(origin + pathOf(number)) && !seen.get(number), "a page is stored twice");
                require(new String(page.raw(), UTF_8).equals(html(number)), "a page is wrong");
                seen.set(number);
                millis.add(page.fetchedAt().toEpochMilli());
            });
        }
        require(seen.cardinality() == pages, "pages are missing");
        return millis.build().sorted().toArray();
    }

    private static void links(StringBuilder html, Random random, IntStream targets) {
        html.append("<ul>");
        targets.forEach(
                target -> html.append("<li><a href=\"" + pathOf(target) + "\">" + words(random, 2) + "</a></li>\n"));
        html.append("</ul>");
    }

    private static String words(Random random, int count) {
        StringBuilder words = new StringBuilder();
        for (int i = 0; i < 7 * count; i++) {
            words.append(i % 7 == 6 ? ' ' : (char) ('a' + random.nextInt(26)));
        }
        return words.toString();
    }
}
