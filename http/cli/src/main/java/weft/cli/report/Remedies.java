package weft.cli.report;

import weft.http.ResponseHead;
import weft.store.RowStatus;

/** What would mend each kind of failure of a row. */
final class Remedies {
    /** What to do first, if anything, and the options for the next run. */
    private record Remedy(String first, String options, String resumedBy) {
        Remedy(String first, String options) {
            this(first, options, "--retry-failed");
        }
    }

    private Remedies() {}

    /** @param canResume whether the records are in a file */
    static String of(RowStatus failure, boolean canResume) {
        Remedy remedy = failure.error() == null ? forStatus(failure.status()) : forError(failure);
        String options = ((canResume ? remedy.resumedBy : "") + " " + remedy.options).strip();
        return (remedy.first.isEmpty() ? "Run" : remedy.first + ", then run") + " again"
                + (options.isEmpty() ? "." : " with " + options);
    }

    private static Remedy forStatus(int status) {
        if (status == 401 || status == 403) {
            return new Remedy("Sign in with -u, --netrc, -b or -H", "");
        }
        if (status == 407) {
            return new Remedy("", "--proxy USER:PASSWORD@HOST:PORT");
        }
        if (status == 429) {
            return new Remedy("", "--delay 1");
        }
        return ResponseHead.isRetryable(status)
                ? new Remedy("Wait for the server", "")
                : new Remedy("Mend those rows in the list", "", "--resume");
    }

    private static Remedy forError(RowStatus failure) {
        return switch (String.valueOf(failure.error())) {
            case "moved" -> new Remedy("Mend the URL", "", "--resume");
            case "invalid_url", "name" -> new Remedy("Mend those rows in the list", "", "--resume");
            case "dns" -> new Remedy("Check the names and the network", "");
            case "proxy" -> new Remedy("Check --proxy and the proxy variables", "");
            case "tls" -> new Remedy("If the server's authority is your own, save its certificate", "--cacert FILE");
            case "timeout" -> new Remedy("", "--connect-timeout 1m --idle-timeout 5m");
            case "truncated" -> new Remedy("", "--retry 10");
            case "decode" -> new Remedy("", "-H 'Accept-Encoding: identity'");
            case "too_large" -> new Remedy("", "--max-filesize 1T");
            case "too_many_redirects" -> new Remedy("", "--keep-cookies --max-redirs 50");
            case "checksum" -> new Remedy("Check the list's checksums", "");
            case "sign_in" ->
                new Remedy("Renew the cookie or the password (or add --accept-any, if that page is wanted)", "");
            case "wrong_content" ->
                new Remedy("Check the URL and the cookie (or add --accept-any, if that content is wanted)", "");
            case "write" -> new Remedy("Make room on the disk", "", "--resume");
            case "deferred" -> new Remedy("Wait until then", "", "--resume");
            case "unknown" ->
                new Remedy("Find out at the server whether they were carried out", "", "--resend-unknown");
            case "blocked" ->
                failure.lacksHeaderHost()
                        ? new Remedy("", "--header-host ORIGIN", "--resume")
                        : new Remedy("Put the URL that it leads to in the list", "", "--resume");
            default -> new Remedy("Wait for the server", "");
        };
    }
}
