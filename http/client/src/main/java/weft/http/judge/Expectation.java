package weft.http.judge;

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
public record Expectation(Url url, String fileName, boolean signedIn, Supplier<BodyKind> earlier) {

    /** A colon marks a wiki's page about a file, such as File:Map.png. */
    private static final Pattern NAME_OF_A_FILE =
            Pattern.compile("(?i)[^:]*\\.(" + String.join("|", """
            pdf docx? xlsx? pptx? od[tsp] epub txt csv tsv jsonl? ndjson xml parquet avro orc arrow feather sqlite db
            h5 hdf5? np[yz] mat fits pkl onnx safetensors zip gz tgz bz2 xz zst 7z rar tar iso img dmg bin exe msi deb rpm jar whl
            png jpe?g gif webp avif tiff? mp[34] wav flac ogg mkv webm mov
            """.split("\\s+")) + ")");

    /** Whether the name's extension is one that no web page has. */
    public static boolean namesFile(String name) {
        return !name.isEmpty() && NAME_OF_A_FILE.matcher(name).matches();
    }

    /** For the head of any 2xx response to a GET or a HEAD. */
    public static Optional<Objection> objectionTo(
            int status, Function<String, Optional<String>> header, Supplier<BodyKind> earlier) {
        if (Challenges.isMarked(header)) {
            return object(Kind.NOT_READY, "The server answered with a challenge for robots");
        }
        if (status == 202) {
            return object(Kind.NOT_READY, "The server answered 202, so the content is not ready");
        }
        return (status == 204 || status == 205) && earlier.get() != BodyKind.NOTHING
                ? object(
                        Kind.WRONG_CONTENT,
                        "The server answered " + status + ", with nothing in place of the earlier content")
                : Optional.empty();
    }

    /**
     * For the body of a 2xx response.
     *
     * @param reached where the redirects have led
     * @param calledHtml whether its type is HTML or unknown
     */
    Optional<Objection> objectionTo(Url reached, byte[] start, boolean calledHtml) {
        BodyKind kind = BodyKind.of(start, calledHtml);
        if (isSignInRedirect(reached, kind, start)) {
            return object(Kind.SIGN_IN, "A redirect leads to the sign-in page " + reached.origin() + reached.path());
        }
        if (!kind.isPage()) {
            return start.length < BodyKind.SHORT && standsInFor(earlier.get(), kind)
                    ? object(
                            Kind.WRONG_CONTENT,
                            "The server sent " + (start.length == 0 ? "nothing" : "a short message")
                                    + " in place of the earlier content")
                    : Optional.empty();
        }
        if (signedIn && calledHtml && asksToSignIn(reached, leavesItsPath(reached), start)) {
            return object(Kind.SIGN_IN, "The page asks to sign in");
        }
        BodyKind before = earlier.get();
        if (!before.isFile() && !(before == BodyKind.NOTHING && calledHtml && namesFile(fileName))) {
            return Optional.empty();
        }
        return kind == BodyKind.PAGE_WITH_PASSWORD_FIELD || SignIn.hasForm(BodyKind.textOf(start))
                ? object(Kind.SIGN_IN, "The server sent a sign-in page in place of the file")
                : object(Kind.WRONG_CONTENT, "The server sent a web page in place of the file");
    }

    /** Whether the redirects have led to a URL that looks like a sign-in page's. */
    public boolean pointsToSignIn(Url reached) {
        return !(reached.path().equals(url.path()) && reached.host().equals(url.host()))
                && !namesFile(reached.path())
                && ((SignIn.isPath(reached) && !SignIn.isPath(url))
                        || SignIn.promisesWayBack(reached, url)
                        || SignIn.asksProvider(reached));
    }

    /** A password field alone proves nothing, since a page may be there to change the password. */
    public boolean asksToSignIn(Url reached, boolean turnedAway, byte[] start) {
        String html = BodyKind.textOf(start);
        if (SignIn.hasPasswordField(html)
                && (turnedAway || (SignIn.hasTitle(html) && !SignIn.isPath(url)) || earlier.get() == BodyKind.PAGE)) {
            return true;
        }
        return (SignIn.hasForm(html) || SignIn.isLeftAtOnce(html)) && !SignIn.isPath(url);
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

    /** The URL is enough where a file or secrets are at stake. Otherwise the page must show it too. */
    private boolean isSignInRedirect(Url reached, BodyKind kind, byte[] start) {
        return pointsToSignIn(reached)
                && (kind == BodyKind.PAGE_WITH_PASSWORD_FIELD
                        || SignIn.hasForm(BodyKind.textOf(start))
                        || ((kind.isPage() || start.length < BodyKind.SHORT)
                                && ((signedIn && !SignIn.mayBeArticle(reached))
                                        || namesFile(fileName)
                                        || earlier.get().isFile())));
    }

    private boolean leavesItsPath(Url reached) {
        return !reached.path().startsWith(url.path());
    }

    private static boolean standsInFor(BodyKind before, BodyKind now) {
        return switch (now) {
            case NOTHING -> before != BodyKind.NOTHING;
            case TEXT -> before == BodyKind.BINARY;
            case JSON -> before == BodyKind.BINARY || before == BodyKind.TEXT;
            default -> false;
        };
    }

    private static Optional<Objection> object(Kind kind, String message) {
        return Optional.of(new Objection(kind, message));
    }
}
