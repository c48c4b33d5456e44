package weft.store.job;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weft.http.ResponseHead;
import weft.lists.Row;
import weft.store.RowStatus;
import weft.store.files.BodyFiles;
import weft.store.files.PartialDownloads;
import weft.store.files.Spool;
import weft.store.io.Digests;
import weft.store.records.BodyExcerpt;
import weft.store.records.KeptCopy;
import weft.store.records.PackedHeaders;
import weft.store.records.Result;

/** Reads one row's response: it hashes the body, checks it, and stores it. After a retry it starts afresh. */
record BodyReader(Row row, Target target, RowPlan plan, Comparison comparison, ByteMeter meter) {
    /** Where a 2xx body goes, and what it must be. Each part may be absent. */
    record Target(
            @Nullable BodyFiles bodies,
            PartialDownloads.@Nullable Claim partial,
            @Nullable String name,
            @Nullable Checksum checksum) {}

    Result read(ResponseHead head, InputStream body) throws IOException {
        boolean success = head.status() / 100 == 2;
        Checksum checksum = success ? target.checksum : null;
        MessageDigest sha256 = Digests.sha256();
        MessageDigest verified = checksum == null ? null : Digests.named(checksum.algorithm());
        BodyExcerpt.Collector excerpt = plan.keepsText() ? new BodyExcerpt.Collector() : null;
        RowJudge judge = new RowJudge(row, plan, target, comparison.kept(), head);
        judge.checkHead();
        List<Observer> observers = new ArrayList<>(List.of(sha256::update, judge::see));
        if (verified != null) {
            observers.add(verified::update);
        }
        if (excerpt != null) {
            observers.add(excerpt::write);
        }
        try (Spool spool = success ? spoolFor(head) : null;
                ByteMeter.Body counted = meter.begin(head)) {
            long bytes = body.transferTo(new Sink(spool, observers, counted));
            String found = verified == null ? null : Digests.hex(verified.digest());
            if (checksum == null || !checksum.hex().equals(found)) {
                judge.checkBody();
            }
            String hash = Digests.hex(sha256.digest());
            try {
                if (checksum != null && found != null) {
                    checksum.verify(found, head);
                }
                String file = spool == null ? null : store(spool, head, hash);
                return answered(
                        head,
                        new Result.Content(
                                bytes, hash, file, excerpt == null ? null : excerpt.decodedAs(head), checksum != null));
            } finally {
                if (target.partial != null && (success || head.status() == 404 || head.status() == 410)) {
                    target.partial.discard();
                }
            }
        }
    }

    /** The record stays what it was, with the headers that the 304 has renewed. */
    Result unchanged(ResponseHead head, KeptCopy kept) {
        Map<String, List<String>> headers = new LinkedHashMap<>(kept.headers());
        head.headers().forEach((name, values) -> {
            if (!name.startsWith("content-")) {
                headers.put(name, values);
            }
        });
        Result.Content content = new Result.Content(
                kept.bytes(),
                kept.sha256(),
                kept.file(),
                plan.keepsText() ? kept.text() : null,
                target.checksum != null);
        return new Result.Answered(
                row,
                head.trail(),
                kept.status(),
                kept.header("content-type").orElse(null),
                new PackedHeaders(headers),
                null,
                content,
                comparison.unchanged(),
                null);
    }

    private @Nullable Spool spoolFor(ResponseHead head) {
        if (target.partial != null) {
            return target.partial.spoolFor(head);
        }
        return target.bodies == null ? null : target.bodies.newSpool();
    }

    private String store(Spool spool, ResponseHead head, String sha256) throws IOException {
        BodyFiles bodies = Objects.requireNonNull(target.bodies);
        KeptCopy kept = comparison.kept();
        BodyFiles.Copy earlier =
                kept == null || kept.file() == null ? null : new BodyFiles.Copy(kept.file(), kept.sha256());
        if (target.name != null) {
            if (!bodies.keepAs(spool, target.name, earlier)) {
                throw new RowFault(
                        RowStatus.NAME,
                        "The folder has another file of that name, or in the place of one of its folders",
                        head);
            }
            return target.name;
        }
        BodyFiles.Source source = new BodyFiles.Source(
                row.parsed().orElseThrow(),
                head.header("Content-Type").orElse(""),
                head.header("Content-Disposition").orElse(""));
        return earlier == null ? bodies.keep(spool, source, sha256) : bodies.replace(spool, source, sha256, earlier);
    }

    private Result answered(ResponseHead head, Result.Content content) {
        boolean refused = head.status() == 401 || head.status() == 403;
        return new Result.Answered(
                row,
                head.trail(),
                head.status(),
                head.header("Content-Type").orElse(null),
                new PackedHeaders(head.headers()),
                refused ? head.secretsWithheldFrom().orElse(null) : null,
                content,
                comparison.changeIn(head, content),
                head.status() / 100 == 2 ? null : comparison.kept());
    }

    /** Passes the body on to all that want it. */
    private static final class Sink extends OutputStream {
        private final @Nullable Spool spool;
        private final List<Observer> observers;
        private final ByteMeter.Body counted;

        Sink(@Nullable Spool spool, List<Observer> observers, ByteMeter.Body counted) {
            this.spool = spool;
            this.observers = observers;
            this.counted = counted;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            for (Observer observer : observers) {
                observer.see(bytes, offset, length);
            }
            if (spool != null) {
                spool.write(bytes, offset, length);
            }
            counted.count(length, spool == null ? length : Math.clamp(spool.size() - spool.stored(), 0, length));
        }
    }

    private interface Observer {
        void see(byte[] bytes, int offset, int length) throws IOException;
    }
}
