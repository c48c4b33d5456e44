package weft.store.job;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.http.advice.Setting;
import weft.http.url.ListedUrl;
import weft.lists.Row;
import weft.lists.Rows;
import weft.lists.Template;
import weft.store.BodyTemplate;
import weft.store.StoreException;
import weft.store.records.RecordFormat.Stored;
import weft.store.records.RecordedRequest;
import weft.store.secrets.ShownRows;

/**
 * What is asked for each row, and done with its answer.
 *
 * @param keepsText whether the record gets the body
 * @param judges whether a 2xx response can be refused for not being the thing that was asked for
 * @param signedIn whether the requests have secrets
 */
public record RowPlan(
        String method,
        @Nullable BodyTemplate body,
        @Nullable String nameColumn,
        @Nullable String checksumColumn,
        boolean keepsText,
        boolean judges,
        boolean signedIn,
        ShownRows shown) {
    private static final Set<String> IDEMPOTENT = Set.of("GET", "HEAD", "OPTIONS", "TRACE", "PUT", "DELETE");

    /** Whether a second request could do something twice. */
    boolean actsEachTime() {
        return !IDEMPOTENT.contains(method);
    }

    boolean isHead() {
        return method.equals("HEAD");
    }

    RecordedRequest recorded() {
        return new RecordedRequest(method, body == null ? "" : body.fingerprint(), shown);
    }

    /** Whether that record is of a run which did not name, verify or keep what this one is to. */
    boolean wantsMoreThan(Stored stored, Rows list) {
        if (keepsText && stored.rowStatus().error() == null && !stored.hasText()) {
            return true;
        }
        boolean unverified = checksumColumn != null
                && !stored.verified()
                && !ListedUrl.trim(list.cell(stored.row(), checksumColumn)).isEmpty();
        boolean misnamed = nameColumn != null
                && !GivenNames.tidy(list.cell(stored.row(), nameColumn)).equals(stored.file());
        return stored.rowStatus().status() / 100 == 2 && !isHead() && (unverified || misnamed);
    }

    /** Refuses a list that lacks a column, or whose columns do not suit their uses. */
    public void check(Rows list) {
        columns().forEach(list::requireColumn);
        if (nameColumn != null && list.isUrlColumn(nameColumn)) {
            throw StoreException.refused(
                    "the column '" + nameColumn + "' has the URLs, so it cannot name the files."
                            + " In a workbook, a link takes the place of its cell's text: copy the names to a column of their own");
        }
        list.urlTemplate().ifPresent(this::refuseSecretsThatWouldShow);
    }

    private void refuseSecretsThatWouldShow(Template urls) {
        String secret = "topsecretvalue";
        for (String column : urls.names()) {
            String url = urls.fill(name -> name.equals(column) ? secret : "x", (cell, _) -> cell);
            Row row = shown.of(new Row(1, url, List.of(column, secret)));
            if (!row.namesAndCells().contains(secret) && row.input().contains(secret)) {
                throw StoreException.refused(
                        "{" + column
                                + "} is a secret by its name, and in that place of the URL it would be written to the records."
                                + " Send it in the body, or in a parameter named 'token'. If it is no secret, rename the column");
            }
        }
    }

    private List<String> columns() {
        return Stream.concat(
                        Stream.of(nameColumn, checksumColumn).filter(Objects::nonNull),
                        body == null ? Stream.empty() : body.columns().stream())
                .toList();
    }

    public void check(OutputPlan outputs) {
        if (nameColumn != null && outputs.dir() == null) {
            throw StoreException.refused(
                    Setting.of("nameColumn"), " needs a folder for the files: ", Setting.of("dir"));
        }
        if (isHead() && (body != null || checksumColumn != null)) {
            throw StoreException.refused(
                    Setting.of("head"), " cannot go with a body or with ", Setting.of("checksumColumn"));
        }
        if (outputs.refresh() && (body != null || !(isHead() || method.equals("GET")))) {
            throw StoreException.refused(Setting.of("refresh"), " is only for GET and HEAD, without a body");
        }
    }
}
