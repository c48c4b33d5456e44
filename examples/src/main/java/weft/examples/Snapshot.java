package weft.examples;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jsoup.Jsoup;
import org.jspecify.annotations.Nullable;
import weft.Generator;
import weft.Weft;
import weft.flow.Epoch;
import weft.flow.Flow;
import weft.flow.Node;
import weft.http.FetchException;
import weft.http.Fetcher;
import weft.http.Request;
import weft.http.Response;

/**
 * Saves each page with its images and style sheets, in a numbered folder, and lists them in the order of the arguments.
 * What a style sheet itself refers to is not saved.
 */
final class Snapshot {
    private static final Pattern EXTENSION =
            Pattern.compile("(?i)(?:image/|text/(?=css))(css|png|jpeg|gif|webp|avif|svg)");

    private record Wanted(int number, String url) {}

    private record Page(Path folder, Response response, SavedPage content) {}

    private record Asset(String url, String file) {}

    private final Fetcher http;
    private final Path root;
    private int files;
    private boolean whole = true;

    private Snapshot(Fetcher http, Path root) {
        this.http = http;
        this.root = root;
    }

    static void main(String[] args) throws Exception {
        Options options = new Options(args, "--dir");
        List<String> urls = options.words();
        if (urls.isEmpty() || !urls.stream().allMatch(url -> url.matches("(?i)https?://.+"))) {
            throw new UsageException("name one or more URLs, each with http:// or https://");
        }
        Path root = Path.of(options.text("--dir", "snapshot"));
        if (Files.exists(root)) {
            throw new BadInputException(root + " exists. Name a new folder with --dir");
        }
        try (Fetcher http = Fetcher.create()) {
            Files.createDirectories(root);
            Snapshot snapshot = new Snapshot(http, root);
            // To load the HTTP client can take longer than the default.
            Weft.hub()
                    .stallThreshold(Duration.ofSeconds(5))
                    .run(() -> snapshot.take(IntStream.range(0, urls.size())
                            .mapToObj(i -> new Wanted(i + 1, urls.get(i)))
                            .toList()));
            if (!snapshot.whole) {
                System.exit(1);
            }
        } catch (IOException e) {
            throw new BadInputException("cannot write " + root + ": " + e.getMessage());
        }
    }

    private void take(List<Wanted> pages) throws Exception {
        Flow<Wanted, String> flow = Flow.of(wanted -> {
            Node<Page> page = wanted.then(this::fetchPage).named("page");
            Node<List<Asset>> assets = page.each(
                    each -> each.content.assets(),
                    url -> url.join(page, this::saveAsset).named("asset").limit(16));
            Node<String> saved = page.join(assets, Snapshot::savePage).named("save");
            return wanted.join(saved.optional(), this::list).named("manifest").ordered();
        });
        try (Generator<Epoch<Wanted, String>> epochs = flow.run(pages, 8)) {
            for (Epoch<Wanted, String> epoch : epochs) {
                if (epoch instanceof Epoch.Failed<?, ?> failed) {
                    throw failed.failure();
                }
            }
        }
    }

    private @Nullable Page fetchPage(Wanted wanted) throws IOException {
        Response response = fetch(Request.get(wanted.url));
        if (response == null) {
            return null;
        }
        if (!response.header("Content-Type")
                .orElse("html")
                .toLowerCase(Locale.ROOT)
                .contains("html")) {
            complain(wanted.url, "it is not HTML");
            return null;
        }
        return Weft.offload(() -> new Page(
                Files.createDirectory(root.resolve(String.valueOf(wanted.number))),
                response,
                new SavedPage(Jsoup.parse(
                        new ByteArrayInputStream(response.bytes()),
                        response.charset().map(Charset::name).orElse(null),
                        response.url()))));
    }

    /** The file's name is ours, so that no server chooses it. */
    private @Nullable Asset saveAsset(String url, Page page) throws IOException {
        Response response =
                fetch(page.response.isFromPublic() ? Request.get(url).publicOnly() : Request.get(url));
        if (response == null) {
            return null;
        }
        Matcher type = EXTENSION.matcher(response.header("Content-Type").orElse(""));
        String file = ++files + (type.lookingAt() ? "." + type.group(1).toLowerCase(Locale.ROOT) : "");
        Weft.offload(() -> Files.write(page.folder.resolve(file), response.bytes()));
        return new Asset(url, file);
    }

    /** Returns the page's part of the manifest's line. */
    private static String savePage(Page page, List<Asset> assets) throws IOException {
        Map<String, String> copies = assets.stream().collect(Collectors.toMap(Asset::url, Asset::file));
        return Weft.offload(() -> {
            int wanted = page.content.assets().size();
            Files.writeString(page.folder.resolve("index.html"), page.content.pointedAt(copies));
            return page.folder.getFileName() + "/index.html\t" + assets.size() + "\t" + wanted;
        });
    }

    private String list(Wanted wanted, Optional<String> saved) throws IOException {
        String line = shown(wanted.url) + "\t" + saved.orElse("\t0\t0");
        Weft.offload(() -> Files.writeString(
                root.resolve("manifest.tsv"), line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND));
        IO.println(line);
        return line;
    }

    private @Nullable Response fetch(Request request) {
        try {
            Response response = http.send(request);
            if (response.status() / 100 == 2) {
                return response;
            }
            complain(request.url(), "status " + response.status());
        } catch (FetchException e) {
            complain(request.url(), String.valueOf(e.getMessage()));
        }
        return null;
    }

    private void complain(String url, String why) {
        whole = false;
        System.err.println("Cannot save " + shown(url) + ": " + Printable.of(why));
    }

    private static String shown(String url) {
        return Printable.of(url.replaceFirst("//[^/?#]*@", "//***@"));
    }
}
