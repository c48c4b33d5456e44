package weft.lists;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Map;
import java.util.regex.Pattern;

/** What a list's first bytes say that it is. */
enum FileKind {
    TEXT,
    GZIP,
    ZIP,
    JSON_LINES;

    static final int MAGIC_BYTES = 4;
    static final int TELLING_BYTES = 512;

    /** Each pattern is for the start of a file, with a byte to a character. */
    private static final Map<String, String> UNREAD = Map.ofEntries(
            Map.entry("\\xD0\\xCF\\x11\\xE0", "an old Excel workbook (.xls), or one with a password"),
            Map.entry("%PDF-", "a PDF"),
            Map.entry("PAR1[\\x00-\\x1F]", "a Parquet file"),
            Map.entry("SQLite format 3\\x00", "a SQLite database"),
            Map.entry("BZh\\d1AY", "compressed with bzip2"),
            Map.entry("\\xFD7zXZ", "compressed with xz"),
            Map.entry("\\x28\\xB5\\x2F\\xFD", "compressed with zstd"),
            Map.entry("7z\\xBC\\xAF", "a 7-Zip archive"),
            Map.entry("Rar!\\x1A", "a RAR archive"),
            Map.entry("(?s).{257}ustar[\\x00 ]", "a tar archive"),
            Map.entry("\\{\\\\rtf", "rich text (RTF)"),
            Map.entry("\\[\\s*+[{\"]", "a JSON array, where JSON Lines has an object on each line"),
            Map.entry("(?i)\\s*+<(!doctype html|html)", "an HTML page"),
            Map.entry("\\s*+<(\\?xml|urlset|sitemapindex|rss)", "XML"));

    private static final Pattern OBJECT = Pattern.compile("\\s*+\\{\\s*+[\"}]");

    /** @throws ListException for a format that is known, and is not read */
    static FileKind of(byte[] start, String name) {
        String text = new String(start, ISO_8859_1).replaceFirst("^\u00EF\u00BB\u00BF", "");
        if (text.startsWith("\u001F\u008B")) {
            return GZIP;
        }
        if (text.startsWith("PK\u0003\u0004")) {
            return ZIP;
        }
        UNREAD.forEach((pattern, what) -> {
            if (Pattern.compile(pattern).matcher(text).lookingAt()) {
                throw unread(name, what);
            }
        });
        return OBJECT.matcher(text).lookingAt() ? JSON_LINES : TEXT;
    }

    static ListException unread(String name, String what) {
        return new ListException(name + " is " + what
                + ". A list can be plain text, CSV, TSV or JSON Lines, also gzipped, or an .xlsx workbook");
    }
}
