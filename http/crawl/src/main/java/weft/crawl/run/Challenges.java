package weft.crawl.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import weft.crawl.read.Format;
import weft.http.ResponseHead;

/** Tells a refusal that a browser could get past, by a script or a CAPTCHA, from one that holds for everybody. */
final class Challenges {
    static final String ERROR = "challenge";

    private static final Set<Integer> STATUSES = Set.of(400, 403, 405, 406, 412, 503);
    private static final List<String> HEADERS =
            List.of("cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated", "x-datadome", "x-kpsdk-ct");
    private static final Pattern IN_PAGE = Pattern.compile(
            "(?i)captcha|challenge-platform|_Incapsula_Resource|just a moment|attention required|checking your browser"
                    + "|you are (a )?human|not a (ro)?bot|are you a (ro)?bot|enable javascript and cookies");
    private static final int MOST_SEARCHED = 64 << 10;

    private Challenges() {}

    /** It may read the start of the body. */
    static boolean isOne(ResponseHead head, InputStream body) throws IOException {
        if (!STATUSES.contains(head.status())) {
            return false;
        }
        return HEADERS.stream().anyMatch(name -> head.header(name).isPresent())
                || (Format.isDeclaredPage(head.headers())
                        && IN_PAGE.matcher(new String(body.readNBytes(MOST_SEARCHED), ISO_8859_1))
                                .find());
    }
}
