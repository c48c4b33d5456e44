package weft.examples;

import static java.time.Duration.ofSeconds;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeoutException;
import weft.Weft;
import weft.net.CooperativeSockets;

/**
 * Prints the MD5 of each page's reversed bytes, fastest page first. {@link #fetch} is ordinary blocking code that knows
 * nothing of Weft, and is the same with and without {@code --serial}.
 */
final class ReversedMd5 {
    private static final Duration PATIENCE = ofSeconds(30);
    private static final int LARGEST_PAGE = 64 << 20;

    private record Page(String url, String md5, double seconds) {}

    private final List<Page> pages = new ArrayList<>(); // No lock: only one tasklet runs at a time.
    private boolean failed;

    static void main(String[] args) throws Exception {
        CooperativeSockets.install();
        List<String> urls = new ArrayList<>(List.of(args));
        boolean serial = urls.remove("--serial");
        if (urls.stream().anyMatch(url -> !url.matches("(?i)https?://.+"))) {
            throw new UsageException("a URL starts with http:// or https://");
        }
        ReversedMd5 program = new ReversedMd5();
        Weft.run(() -> program.run(urls.isEmpty() ? SlowPages.serve() : urls, serial));
        if (program.failed) {
            System.exit(1);
        }
    }

    private void run(List<String> urls, boolean serial) throws Exception {
        long start = System.nanoTime();
        Weft.scope(() -> {
            for (String url : urls) {
                if (serial) {
                    visit(url);
                } else {
                    Weft.spawn(() -> visit(url));
                }
            }
        });
        pages.sort(Comparator.comparingDouble(Page::seconds));
        for (Page page : pages) {
            IO.println(String.format(Locale.ROOT, "%5.2f s  %s  %s", page.seconds(), page.md5(), page.url()));
        }
        IO.println(String.format(Locale.ROOT, "%5.2f s  total", secondsSince(start)));
    }

    private void visit(String url) throws NoSuchAlgorithmException {
        long start = System.nanoTime();
        try {
            byte[] page = Weft.timeout(PATIENCE, () -> fetch(url));
            pages.add(new Page(url, reversedMd5(page), secondsSince(start)));
        } catch (IOException | TimeoutException | IllegalArgumentException e) {
            System.err.println("Cannot fetch " + url + ": " + e);
            failed = true;
        }
    }

    private static byte[] fetch(String url) throws IOException {
        try (InputStream body = URI.create(url).toURL().openStream()) {
            byte[] page = body.readNBytes(LARGEST_PAGE);
            if (body.read() >= 0) {
                throw new IOException("The page is larger than 64 MiB");
            }
            return page;
        }
    }

    private static String reversedMd5(byte[] page) throws NoSuchAlgorithmException {
        MessageDigest md5 = MessageDigest.getInstance("MD5");
        for (int i = page.length - 1; i >= 0; i--) {
            md5.update(page[i]);
        }
        return HexFormat.of().formatHex(md5.digest());
    }

    private static double secondsSince(long start) {
        return (System.nanoTime() - start) / 1e9;
    }
}
