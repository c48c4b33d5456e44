package weft.store.job;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.store.BodyTemplate;
import weft.store.StoreException;

/**
 * What is asked for each row, and done with its answer.
 *
 * @param keepsText whether the record gets the body
 */
public record RowPlan(
        String method,
        @Nullable BodyTemplate body,
        @Nullable String nameColumn,
        @Nullable String checksumColumn,
        boolean keepsText) {
    /** Whether a second request could do something twice. */
    boolean actsEachTime() {
        return !Set.of("GET", "HEAD", "OPTIONS", "TRACE", "PUT", "DELETE").contains(method);
    }

    boolean isHead() {
        return method.equals("HEAD");
    }

    public List<String> columns() {
        return Stream.concat(
                        Stream.of(nameColumn, checksumColumn).filter(Objects::nonNull),
                        body == null ? Stream.empty() : body.columns().stream())
                .toList();
    }

    public void check(OutputPlan outputs) {
        if (nameColumn != null && outputs.dir() == null) {
            throw StoreException.refused("nameColumn() needs a folder for the files: dir(DIR)");
        }
        if (isHead() && (body != null || checksumColumn != null)) {
            throw StoreException.refused("head() cannot go with a body or with checksumColumn()");
        }
        if (outputs.refresh() && (body != null || !(isHead() || method.equals("GET")))) {
            throw StoreException.refused("refresh() is only for GET and HEAD, without a body");
        }
    }
}
