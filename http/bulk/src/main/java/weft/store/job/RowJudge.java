package weft.store.job;

import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weft.http.ResponseHead;
import weft.http.judge.BodyKind;
import weft.http.judge.Expectation;
import weft.http.judge.Objection;
import weft.http.judge.PageStart;
import weft.http.url.Url;
import weft.lists.Row;
import weft.store.RowStatus;
import weft.store.StoreException;
import weft.store.files.BodyFiles;
import weft.store.io.Disk;
import weft.store.records.KeptCopy;

/** Fails a row whose 2xx response is not the thing that it asked for, before that can take a file's place. */
final class RowJudge {
    private final Row row;
    private final RowPlan plan;
    private final BodyReader.Target target;
    private final @Nullable KeptCopy kept;
    private final ResponseHead head;
    /** Null for the usual row, against which no page could count. */
    private final @Nullable PageStart start;

    private @Nullable BodyKind earlier;

    RowJudge(Row row, RowPlan plan, BodyReader.Target target, @Nullable KeptCopy kept, ResponseHead head) {
        this.row = row;
        this.plan = plan;
        this.target = target;
        this.kept = kept;
        this.head = head;
        boolean mayObject = plan.signedIn() || kept != null || isRedirected() || Expectation.namesFile(fileName());
        this.start = isJudged() && mayObject
                ? new PageStart(head.header("Content-Type").orElse(""))
                : null;
    }

    /** To a request that acts, 202 and 204 are success. So they are for a caller that only wants the answer's text. */
    void checkHead() throws RowFault {
        if (isRedirectedAction()) {
            checkRedirectedAction();
        }
        boolean wantsContent =
                (plan.method().equals("GET") || plan.isHead()) && (target.bodies() != null || !plan.keepsText());
        if (isJudged() && wantsContent) {
            refuse(Expectation.objectionTo(head.status(), head::header, this::earlier));
        }
    }

    void see(byte[] bytes, int offset, int length) {
        if (start != null) {
            start.add(bytes, offset, length);
        }
    }

    void checkBody() throws RowFault {
        if (start != null) {
            refuse(start.judgedBy(expectation(), Url.tryParse(head.url()).orElseThrow()));
        }
    }

    /** Many handlers redirect once they have acted. So a failure after that must not have the request sent again. */
    private void checkRedirectedAction() throws RowFault {
        Url reached = Url.tryParse(head.url()).orElseThrow();
        String place = reached.origin() + reached.path();
        if (plan.judges() && expectation().pointsToSignIn(reached)) {
            throw inDoubt("A redirect leads to the sign-in page " + place);
        }
        if (new RowStatus(head.status(), null, null, null, null, null, null).isRetryable()) {
            throw inDoubt("A redirect leads to " + place + ", which answered " + head.status());
        }
    }

    private RowFault inDoubt(String why) {
        return new RowFault(RowStatus.UNKNOWN, why + ". The request may or may not have been carried out", head);
    }

    private Expectation expectation() {
        return new Expectation(row.parsed().orElseThrow(), fileName(), plan.signedIn(), this::earlier);
    }

    private boolean isJudged() {
        return plan.judges() && head.status() / 100 == 2;
    }

    private boolean isRedirectedAction() {
        return plan.actsEachTime() && isRedirected();
    }

    private boolean isRedirected() {
        return !head.trail().redirects().isEmpty();
    }

    private String fileName() {
        if (target.bodies() == null) {
            return "";
        }
        String path = target.name() != null
                ? target.name()
                : row.parsed().orElseThrow().path();
        return path.substring(path.lastIndexOf('/') + 1);
    }

    private BodyKind earlier() {
        earlier = earlier != null ? earlier : readEarlier();
        return earlier;
    }

    private BodyKind readEarlier() {
        if (kept == null || kept.bytes() == 0) {
            return BodyKind.NOTHING;
        }
        BodyFiles bodies = target.bodies();
        String file = kept.file();
        if (bodies == null || file == null) { // Its type cannot say whether a page had a password field.
            return kept.header("content-type").orElse("html").contains("html")
                    ? BodyKind.PAGE_WITH_PASSWORD_FIELD
                    : BodyKind.FILE;
        }
        try {
            byte[] copy = Disk.work(() -> bodies.startOf(file, PageStart.MOST_BYTES));
            return BodyKind.ofCopy(copy, file, kept.header("content-type").orElse(""));
        } catch (IOException e) {
            throw StoreException.cannotRead(file, e);
        }
    }

    private void refuse(Optional<Objection> objection) throws RowFault {
        if (objection.isPresent() && isRedirectedAction()) {
            throw inDoubt(objection.get().message());
        }
        if (objection.isPresent()) {
            throw new RowFault(
                    objection.get().kind().toString(), objection.get().message(), head);
        }
    }
}
