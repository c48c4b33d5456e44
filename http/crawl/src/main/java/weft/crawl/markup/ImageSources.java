package weft.crawl.markup;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The URLs of an image. A script that loads images late keeps them in attributes of its own, and a placeholder in src. */
public final class ImageSources {
    private static final List<String> LAZY = List.of(
            ("data-src data-lazy-src data-original data-original-src data-lazy data-lazyload data-lazy-load data-echo data-url"
                            + " data-actualsrc data-cfsrc data-ezsrc data-pagespeed-lazy-src data-flickity-lazyload data-splide-lazy"
                            + " lazy-src nitro-lazy-src data-src-retina data-hi-res-src")
                    .split(" "));
    private static final List<String> SETS =
            List.of("srcset", "data-srcset", "data-lazy-srcset", "data-original-set", "nitro-lazy-srcset");

    /** A URL may have commas in it, but does not end in one. */
    private static final Pattern IN_SET = Pattern.compile("[\\s,]*+(\\S*[^\\s,])(?:,++|[^,]*+)");

    private ImageSources() {}

    /** The one that a reader most likely sees comes first. */
    public static Stream<String> of(Attributes image) {
        Stream<String> lazy = LAZY.stream()
                .filter(name -> name.equals("data-src") || isPath(image.get(name)))
                .map(image::get);
        Stream<String> inSets = SETS.stream().flatMap(name -> inSet(image.get(name)).stream());
        return Stream.concat(Stream.concat(lazy, Stream.of(image.get("src"))), inSets)
                .filter(source -> !source.isBlank() && !source.contains("{"));
    }

    public static List<String> inSet(String candidates) {
        List<String> urls = new ArrayList<>();
        Matcher candidate = IN_SET.matcher(candidates);
        while (candidate.lookingAt()) {
            urls.add(candidate.group(1));
            candidate.region(candidate.end(), candidates.length());
        }
        return urls;
    }

    /** Other scripts use some of the names for flags, as in {@code data-lazy="true"}. */
    private static boolean isPath(String value) {
        return value.contains("/") || value.contains(".");
    }
}
