package weft.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Bars of how fast Weft is beside a peer, as SVG. */
final class Chart {
    private static final int LABELS = 400;
    private static final int PIXELS_PER_TIMES = 120;
    private static final int ROW = 26;
    private static final double MOST = 3;

    private final StringBuilder rows = new StringBuilder();
    private int count;

    void add(String work, String peer, double ratio) {
        int y = ROW * ++count;
        int width = (int) (PIXELS_PER_TIMES * Math.min(ratio, MOST));
        rows.append(String.format(
                Locale.ROOT,
                """
        <text x="%d" y="%d" text-anchor="end">%s, beside %s</text>
        <rect x="%d" y="%d" width="%d" height="18" fill="%s"/><text x="%d" y="%d">%.2fx</text>
        """,
                LABELS - 8,
                y + 14,
                work,
                peer,
                LABELS,
                y,
                width,
                ratio >= 1 ? "#3b7ea1" : "#c4622d",
                LABELS + Math.max(width, PIXELS_PER_TIMES) + 6,
                y + 14,
                ratio));
    }

    void write(Path file) throws IOException {
        int height = ROW * (count + 1) + 8;
        Files.writeString(file, String.format(Locale.ROOT, """
        <svg xmlns="http://www.w3.org/2000/svg" width="820" height="%1$d" font-family="sans-serif" font-size="13">
        <rect width="820" height="%1$d" fill="white"/>
        %2$s<path d="M%3$d 22V%1$d" stroke="black"/>
        <text x="%3$d" y="16" text-anchor="middle">Weft is slower | Weft is faster</text>
        </svg>
        """, height, rows, LABELS + PIXELS_PER_TIMES));
    }
}
