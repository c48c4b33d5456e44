package weft.store;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weft.http.Fetcher;
import weft.http.FetcherBuilder;
import weft.http.Request;
import weft.http.internal.InternalSettings;
import weft.lists.ListException;
import weft.lists.UrlList;
import weft.store.job.OutputPlan;
import weft.store.job.RowPlan;
import weft.store.job.SecretOrigins;
import weft.store.secrets.QueryKeys;
import weft.store.secrets.ShownRows;

/** A {@link FetchJob}'s settings. Each is the option of {@code weft fetch} that has its name. */
public final class FetchJobBuilder {
    /** Rows held back for busy hosts, in a temporary file, while others are sought further down the list. */
    private static final int LOOK_AHEAD = 2_000_000;

    private final UrlList list;
    private final List<Consumer<FetcherBuilder>> network = new ArrayList<>();

    private @Nullable Path records;
    private @Nullable Path dir;
    private @Nullable Path warc;
    private @Nullable String method;
    private @Nullable BodyTemplate body;
    private @Nullable String nameColumn;
    private @Nullable String checksumColumn;
    private boolean keepsText;
    private boolean refresh;
    private boolean resendUnknown;
    private final List<String> otherSecrets = new ArrayList<>();
    private final List<String> hiddenParameters = new ArrayList<>();
    private boolean acceptsAny;
    private boolean resume;
    private boolean retryFailed;
    private boolean overwrite;

    private RecordListener listener = (_, _) -> {};

    FetchJobBuilder(UrlList list) {
        this.list = list;
    }

    /** Where a JSON record for each row goes. By default that is the standard output. A name in {@code .csv} gets a table, with the records beside it. */
    public FetchJobBuilder records(Path file) {
        records = Objects.requireNonNull(file);
        return this;
    }

    /** Stores the bodies of 2xx responses in this folder. */
    public FetchJobBuilder dir(Path folder) {
        dir = Objects.requireNonNull(folder);
        return this;
    }

    /** Archives every request and response. A name in {@code .gz} compresses. */
    public FetchJobBuilder warc(Path file) {
        warc = Objects.requireNonNull(file);
        return this;
    }

    /** Asks for the headers alone. */
    public FetchJobBuilder head() {
        return method("HEAD");
    }

    /** By default it is GET, or POST if there is a {@link #body}. */
    public FetchJobBuilder method(String name) {
        method = Request.of(name, "").method();
        return this;
    }

    /** What each row's request sends. */
    public FetchJobBuilder body(BodyTemplate template) {
        body = Objects.requireNonNull(template);
        return this;
    }

    /** Puts the text of each response in its record, whatever the status, up to 1 MiB. */
    public FetchJobBuilder bodyInRecord() {
        keepsText = true;
        return this;
    }

    /** The column that names each row's file, within the {@link #dir}. */
    public FetchJobBuilder nameColumn(String nameOrNumber) {
        nameColumn = Objects.requireNonNull(nameOrNumber);
        return this;
    }

    /** The column with each body's SHA-256, SHA-1 or MD5. A body that differs is not stored. */
    public FetchJobBuilder checksumColumn(String nameOrNumber) {
        checksumColumn = Objects.requireNonNull(nameOrNumber);
        return this;
    }

    /** Asks for every row again, conditionally, and records its {@link Change}. Rows may have been added anywhere. */
    public FetchJobBuilder refresh() {
        refresh = true;
        return this;
    }

    /** Resumes, and sends again the requests that {@linkplain RowStatus#UNKNOWN may have been sent} before a crash. */
    public FetchJobBuilder resendUnknown() {
        resendUnknown = true;
        return this;
    }

    /** Has these hidden wherever a server repeats them, as the secret headers are. */
    public FetchJobBuilder hiding(List<String> secrets) {
        otherSecrets.addAll(secrets);
        return this;
    }

    /** Hides this parameter's values in records, file names and archives, as those of {@code api_key} are. */
    public FetchJobBuilder hideParameter(String name) {
        if (!name.matches("[-_.]*[\\p{L}\\p{N}][-_.\\p{L}\\p{N}]*")) {
            throw new IllegalArgumentException("A parameter's name may have only letters, digits, '-', '_' and '.'");
        }
        hiddenParameters.add(name);
        return this;
    }

    /** Takes every 2xx response as success, even a sign-in page, a 202 or the answer to a POST that was turned into a GET. */
    public FetchJobBuilder acceptAny() {
        acceptsAny = true;
        return this;
    }

    /** Fetches only the rows that have no record yet, or whose body or archive record is missing. */
    public FetchJobBuilder resume() {
        resume = true;
        return this;
    }

    /** Resumes, and replaces the records that have an error, a retryable status, 401, 403 or 407. */
    public FetchJobBuilder retryFailed() {
        retryFailed = true;
        return this;
    }

    /** Replaces the outputs if they exist. Without this or {@link #resume}, they are refused. */
    public FetchJobBuilder overwrite() {
        overwrite = true;
        return this;
    }

    /** Sets the fetcher up: limits, time-outs, headers and steps. */
    public FetchJobBuilder fetcher(Consumer<FetcherBuilder> setUp) {
        network.add(Objects.requireNonNull(setUp));
        return this;
    }

    /** Who gets the secret headers, as in {@link FetcherBuilder#headerHosts}: the list's origin, if it has only one. */
    public FetchJobBuilder headerHosts(String... hosts) {
        return hosts.length == 0 ? this : fetcher(builder -> builder.headerHosts(hosts));
    }

    public FetchJobBuilder onRecord(RecordListener listener) {
        this.listener = Objects.requireNonNull(listener);
        return this;
    }

    /**
     * Checks the list against an earlier run's files, and locks and opens the outputs. It blocks, and sends nothing.
     *
     * @throws ListException if the list cannot be read. No output has then been changed
     * @throws StoreException if the outputs are refused, or cannot be written
     */
    public FetchJob open() throws InterruptedException {
        boolean goesOn = resume || retryFailed || resendUnknown || refresh;
        Path table = OutputPlan.tableAt(records, goesOn);
        OutputPlan plan = new OutputPlan(
                table == null ? records : OutputPlan.recordsBeside(table),
                table,
                dir,
                warc,
                goesOn,
                retryFailed,
                resendUnknown,
                refresh,
                overwrite);
        FetcherBuilder fetcher = Fetcher.builder().lookAhead(LOOK_AHEAD);
        network.forEach(setUp -> setUp.accept(fetcher));
        QueryKeys keys = QueryKeys.USUAL.and(hiddenParameters);
        boolean signedIn = InternalSettings.of(fetcher).secrets().hasSecrets() || !otherSecrets.isEmpty();
        RowPlan rowPlan = new RowPlan(
                Objects.requireNonNullElse(method, body == null ? "GET" : "POST"),
                body,
                nameColumn,
                checksumColumn,
                keepsText,
                !acceptsAny,
                signedIn,
                new ShownRows(keys));
        rowPlan.check(plan);
        plan.check(list.path().orElse(null));

        SecretOrigins.choose(list, fetcher);
        return new FetchJob(list, plan, rowPlan, fetcher, new Secrets(fetcher, keys).including(otherSecrets), listener);
    }
}
