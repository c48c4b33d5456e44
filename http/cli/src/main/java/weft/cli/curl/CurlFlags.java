package weft.cli.curl;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What to use in place of the flags of curl, and some of wget, that the command does not have. */
public final class CurlFlags {
    private static final Map<String, String> ADVICE = Stream.of(
                    "-O --remote-name --remote-name-all --output-dir -J --remote-header-name -P --directory-prefix: --dir DIR stores the bodies",
                    "-C --continue-at --continue: --resume goes on with an earlier run, and with its large files",
                    "-c --cookie-jar --save-cookies: Cookies are not saved. --keep-cookies keeps them within a run",
                    "--load-cookies: Use -b FILE",
                    "-e --referer: Use -H 'Referer: URL'",
                    "--oauth2-bearer: Use -H 'Authorization: Bearer TOKEN'",
                    "--range: Use -H 'Range: bytes=0-99'",
                    "-r --recursive --mirror: `weft crawl URL` follows links",
                    "-l --level: `weft crawl` has --depth",
                    "-p --page-requisites: `weft crawl --warc FILE` takes what pages load",
                    "--spider: Use --head, or `weft crawl --check-links`",
                    "--data-raw --data-binary --data-ascii --data-urlencode --post-data: Use -d for a form, or --json",
                    "-G --get: Put the query in the URL, where {column} is filled in and encoded",
                    "-F --form -T --upload-file: The command uploads only text, with -d @FILE. The library's Request takes files and forms",
                    "-v --verbose --include -D --dump-header -w --write-out: Each record has the status, the headers and the time",
                    "-K --config --input-file: -i FILE takes a list of URLs",
                    "--url: A URL needs no option",
                    "--parallel-max: Use --concurrency N",
                    "--rate --wait: --delay TIME spaces the requests to each host",
                    "--tries: Use --retry N",
                    "--retry-delay --retry-max-time --retry-all-errors --retry-connrefused: --retry N backs off by itself, and obeys Retry-After",
                    "--timeout: Use --max-time, --connect-timeout or --idle-timeout",
                    "-y --speed-time -Y --speed-limit: Use --idle-timeout",
                    "-z --time-cond --etag-compare --etag-save -N --timestamping: --refresh asks again, conditionally",
                    "-U --proxy-user --socks5 --socks5-hostname: Use -x [socks5h://]user:password@host:port",
                    "--noproxy: Set no_proxy, or pass --proxy=",
                    "--location-trusted: --header-host HOST lets secrets follow a redirect",
                    "--no-check-certificate: Use -k",
                    "-u --user -n --netrc --netrc-file: In a crawl, put user:password@ in the seed",
                    "-b --cookie: In a crawl, use -H 'Cookie: name=value'")
            .map(line -> line.split(": ", 2))
            .flatMap(parts -> Stream.of(parts[0].split(" ")).map(flag -> Map.entry(flag, parts[1])))
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));

    private CurlFlags() {}

    public static Optional<String> adviceFor(String flag) {
        return Optional.ofNullable(ADVICE.get(flag));
    }
}
