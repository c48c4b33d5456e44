package weft.http.judge;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import weft.http.judge.Objection.Kind;
import weft.http.url.Url;

/**
 * What was asked for, which judges the response: the one such rule for downloads, lists and crawls.
 *
 * @param fileName the name that the body is to get, or empty if it is not stored as a file
 * @param signedIn whether the request had secrets, so that a page which asks for a password shows that they have expired
 * @param earlier is asked only when it matters, and may block
 */
public record Expectation(Url url, String fileName, boolean signedIn, Supplier<Earlier> earlier) {
    /** The most of a body that is looked at. */
    public static final int BYTES_JUDGED = 1 << 20;

    /** A colon marks a wiki's page about a file, such as File:Map.png. */
    private static final Pattern NAME_OF_A_FILE =
            Pattern.compile("(?i)[^:]*\\.(" + String.join("|", """
            pdf docx? xlsx? pptx? od[tsp] epub txt csv tsv jsonl? ndjson xml parquet avro orc arrow feather sqlite db
            h5 hdf5? nc np[yz] mat fits pkl pt onnx safetensors zip gz tgz bz2 xz zst 7z rar tar iso img dmg bin exe msi deb rpm jar whl
            png jpe?g gif webp avif tiff? mp[34] wav flac ogg mkv webm mov
            """.split("\\s+")) + ")");

    private static final Pattern MARKUP = Pattern.compile(
            "(?is)(?:\u00EF\u00BB\u00BF)?(?:\\s++|<\\?xml[^>]*+>|<!--.{0,2000}?-->){0,20}+<(!doctype\\s+html|html|head|body|meta|title|script|form|div|h1|p)[\\s>]");

    /** Whether the name's extension is one that no web page has. */
    public static boolean namesFile(String name) {
        return !name.isEmpty() && NAME_OF_A_FILE.matcher(name).matches();
    }

    /** For the head of any 2xx response to a GET or a HEAD. */
    public static Optional<Objection> objectionTo(
            int status, Function<String, Optional<String>> header, Supplier<Earlier> earlier) {
        if (Challenges.isMarked(header)) {
            return object(Kind.NOT_READY, "The server answered with a challenge for robots");
        }
        if (status == 202) {
            return object(Kind.NOT_READY, "The server answered 202, so the content is not ready");
        }
        return (status == 204 || status == 205) && earlier.get() != Earlier.NOTHING
                ? object(
                        Kind.WRONG_CONTENT,
                        "The server answered " + status + ", with nothing in place of the earlier content")
                : Optional.empty();
    }

    /**
     * For a 2xx response whose type is HTML or unknown.
     *
     * @param reached where the redirects have led
     */
    Optional<Objection> objectionTo(Url reached, byte[] start) {
        boolean redirected =
                !reached.path().equals(url.path()) || !reached.host().equals(url.host());
        if (redirected && ((SignIn.isPath(reached) && !SignIn.isPath(url)) || SignIn.promisesWayBack(reached, url))) {
            return object(Kind.SIGN_IN, "A redirect leads to the sign-in page " + reached.origin() + reached.path());
        }
        if (!isMarkup(textOf(start.length > 4096 ? Arrays.copyOf(start, 4096) : start))) {
            return Optional.empty();
        }
        if (signedIn && asksToSignIn(reached, redirected, start)) {
            return object(Kind.SIGN_IN, "The page asks to sign in");
        }
        if (!namesFile(fileName) && earlier.get() != Earlier.FILE) {
            return Optional.empty();
        }
        return SignIn.hasPasswordField(textOf(start))
                ? object(Kind.SIGN_IN, "The server sent a sign-in page in place of the file")
                : object(Kind.WRONG_CONTENT, "The server sent a web page in place of the file");
    }

    /** A password field alone proves nothing, since a page may be there to change the password. */
    public boolean asksToSignIn(Url reached, boolean turnedAway, byte[] start) {
        String html = textOf(start);
        if (SignIn.hasPasswordField(html)
                && (turnedAway || (SignIn.hasTitle(html) && !SignIn.isPath(url)) || earlier.get() == Earlier.PAGE)) {
            return true;
        }
        return SignIn.isRefreshTarget(html) && !SignIn.isPath(reached);
    }

    /**
     * Whether a redirect that turns a POST into a GET means that the POST has not reached its handler. A 302 is also how many
     * handlers show their result, but not when it only corrects the URL's scheme, host or last slash.
     */
    public static boolean losesPost(int status, Url from, Url to) {
        boolean corrects = !from.toString().equals(to.toString())
                && Objects.equals(from.query(), to.query())
                && from.path().replaceFirst("/$", "").equalsIgnoreCase(to.path().replaceFirst("/$", ""));
        return status == 301 || (status == 302 && corrects);
    }

    static boolean isMarkup(String text) {
        return MARKUP.matcher(text).lookingAt();
    }

    static String textOf(byte[] start) {
        return new String(start, 0, Math.min(start.length, BYTES_JUDGED), ISO_8859_1);
    }

    private static Optional<Objection> object(Kind kind, String message) {
        return Optional.of(new Objection(kind, message));
    }
}
