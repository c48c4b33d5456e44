package weft.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import weft.cli.curl.CookieFile;
import weft.cli.curl.CurlSyntax;
import weft.cli.curl.Netrc;
import weft.cli.report.Failure;
import weft.http.url.Url;
import weft.store.FetchJobBuilder;

/** The options that sign a fetch on. */
final class LoginOptions {
    /** These files also hold values such as a town, a date or "anonymous", which must not be blotted out of every body. */
    private static final Predicate<String> LOOKS_SECRET =
            Pattern.compile(".{16,}|(?=.*\\p{L}).*[^\\p{L} ].*").asMatchPredicate();

    @Option(
            names = {"-u", "--user"},
            paramLabel = "USER:PASSWORD",
            description = "Basic authentication. It is a secret header: see --header-host.")
    @Nullable
    String user;

    @Option(
            names = {"-n", "--netrc"},
            description = "Sign on to each host as ~/.netrc says.")
    boolean netrc;

    @Option(names = "--netrc-file", paramLabel = "FILE", description = "Like --netrc, with this file.")
    @Nullable
    Path netrcFile;

    @Option(
            names = {"-b", "--cookie"},
            paramLabel = "FILE",
            description = "Cookies: a file in the Netscape format, or 'name=value; name=value'.")
    List<String> cookies = new ArrayList<>();

    /** What is typed becomes a header, since it does not say which host it is for. */
    void applyTo(FetchJobBuilder job, List<String> headerLines) {
        if (user != null) {
            addUser(user, job, headerLines);
        }
        if (netrc || netrcFile != null) {
            addLogins(Netrc.read(Objects.requireNonNullElseGet(netrcFile, Netrc::usualPlace)), job);
        }
        Map<Boolean, List<String>> byKind = cookies.stream()
                .collect(Collectors.groupingBy(value -> value.contains("=") && !new File(value).exists()));
        Optional.ofNullable(byKind.get(true))
                .ifPresent(typed -> headerLines.add("Cookie: " + String.join("; ", typed)));
        byKind.getOrDefault(false, List.of()).forEach(file -> addCookies(Path.of(file), job));
    }

    private static void addUser(String pair, FetchJobBuilder job, List<String> headerLines) {
        if (!pair.contains(":")) {
            throw Failure.badInput("-u takes USER:PASSWORD. To keep the password off the command line, use --netrc");
        }
        if (CurlSyntax.mentions(headerLines, "authorization")) {
            throw Failure.badInput("-u and the Authorization header contradict each other");
        }
        headerLines.add("Authorization: Basic " + basic(pair));
        job.hiding(List.of(pair.split(":", 2)[1]));
    }

    private static void addLogins(List<Netrc.Login> logins, FetchJobBuilder job) {
        for (Netrc.Login login : logins.reversed()) { // The file's first for a host counts, and the fetcher's last.
            // Other programs share the file, and have entries that name no host.
            if (Url.tryParse("https://" + login.host())
                    .filter(url -> url.host().equals(login.host()))
                    .isPresent()) {
                job.fetcher(fetcher -> fetcher.login(login.host(), login.user(), login.password()));
                job.hiding(Stream.of(login.password(), basic(login.user() + ":" + login.password()))
                        .filter(LOOKS_SECRET)
                        .toList());
            }
        }
    }

    private static void addCookies(Path file, FetchJobBuilder job) {
        List<CookieFile.Cookie> cookies = CookieFile.read(file);
        job.fetcher(fetcher -> cookies.forEach(
                cookie -> fetcher.cookie(cookie.from(), cookie.setCookie().getBytes(ISO_8859_1))));
        job.hiding(cookies.stream()
                .map(CookieFile.Cookie::value)
                .filter(LOOKS_SECRET)
                .toList());
    }

    private static String basic(String pair) {
        return Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
    }
}
