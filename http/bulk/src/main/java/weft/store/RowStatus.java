package weft.store;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException.Code;
import weft.http.ResponseHead;
import weft.http.advice.Setting;
import weft.http.url.Url;

/**
 * How a row has ended. Its texts are as the record shows them.
 *
 * @param status 0 with an error
 * @param error the code, if no whole response came
 * @param message the error's
 * @param redirectedFrom the first URL, if it redirected
 * @param change in a refresh, unless the row has failed in a way that tells nothing
 * @param withheldFrom the origin that answered 401 or 403, if a redirect led there and the secrets were kept from it
 */
@SuppressWarnings("exports") // JSpecify is optional for users.
public record RowStatus(
        int status,
        @Nullable String error,
        @Nullable String message,
        @Nullable String url,
        @Nullable String redirectedFrom,
        @Nullable String withheldFrom,
        @Nullable Change change) {
    /** The error of a request that may or may not have reached its server before a run was cut off. */
    public static final String UNKNOWN = "unknown";

    /** The error of a row whose file cannot have the name that the list gives it. */
    public static final String NAME = "name";

    /** The error of a POST that its server redirected instead of taking. */
    public static final String MOVED = "moved";

    public boolean failed() {
        return error != null || status >= 400;
    }

    /** The next run may bring other credentials. */
    public boolean isRetryable() {
        return error != null || ResponseHead.isRetryable(status) || status == 401 || status == 403 || status == 407;
    }

    /** Whether the row was put off, or stopped by something on our side, so that any resumed run takes it up. */
    public boolean isUnfinished() {
        return is(Code.WRITE) || is(Code.DEFERRED) || lacksHeaderHost();
    }

    public boolean lacksHeaderHost() {
        return is(Code.BLOCKED) && String.valueOf(message).contains("as a header host");
    }

    public boolean is(Code code) {
        return code.toString().equals(error);
    }

    /** The setting that would have the first URL's secrets follow its redirect to {@link #withheldFrom}. */
    public Setting headerHostAdvice() {
        Stream<String> first =
                Url.tryParse(String.valueOf(redirectedFrom))
                        .map(from -> from.origin().toString())
                        .stream();
        return new Setting(
                "headerHosts",
                Stream.concat(first, Stream.ofNullable(withheldFrom)).toList());
    }
}
