package weft.http.judge;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells a refusal that a browser could get past, by a script or a CAPTCHA, from one that holds for everybody. */
public final class Challenges {
    private static final Set<Integer> STATUSES = Set.of(400, 403, 405, 406, 412, 503);

    /** These are sent with nothing but a challenge. */
    private static final List<String> SURE_HEADERS = List.of("cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated");

    private static final List<String> HEADERS_OF_GUARDS = List.of("x-datadome", "x-kpsdk-ct");
    private static final Pattern IN_PAGE = Pattern.compile(
            "(?i)captcha|challenge-platform|_Incapsula_Resource|just a moment|attention required|checking your browser"
                    + "|you are (a )?human|not a (ro)?bot|are you a (ro)?bot|enable javascript and cookies");
    private static final int MOST_SEARCHED = 64 << 10;

    private Challenges() {}

    /** The start of the page may be read. It is null if the body is no web page. */
    public static boolean isBehindRefusal(
            int status, Function<String, Optional<String>> header, @Nullable InputStream page) throws IOException {
        return STATUSES.contains(status)
                && (isMarked(header)
                        || hasAny(HEADERS_OF_GUARDS, header)
                        || (page != null
                                && IN_PAGE.matcher(new String(page.readNBytes(MOST_SEARCHED), ISO_8859_1))
                                        .find()));
    }

    static boolean isMarked(Function<String, Optional<String>> header) {
        return hasAny(SURE_HEADERS, header);
    }

    private static boolean hasAny(List<String> names, Function<String, Optional<String>> header) {
        for (String name : names) {
            if (header.apply(name).isPresent()) {
                return true;
            }
        }
        return false;
    }
}
