package weft.cli.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import weft.store.CsvTable;
import weft.store.JsonLines;
import weft.store.OutputFile;
import weft.store.StoreException;

/** Writes an export as JSON Lines or as a table. A file gets its name only once it is whole. */
public final class ExportOutput {
    /** A record with this column has it and the next as one JSON object, with the fields {@code code} and {@code message}. */
    private static final String ERROR = "error";

    /** Takes a record's values, in the order of the columns. Each is a string, a number, bytes or null. */
    public interface Records {
        void add(List<?> values);
    }

    private interface Format {
        void write(List<?> values) throws IOException;
    }

    private final Path path;

    /** The path is a file, a pipe or a device; or - for the standard output. */
    public ExportOutput(Path path) {
        this.path = path;
    }

    public boolean isStandardOutput() {
        return path.toString().equals("-");
    }

    public boolean isTable() {
        return path.toString().toLowerCase(Locale.ROOT).endsWith(".csv");
    }

    public void write(List<String> columns, Consumer<Records> source) {
        OutputFile.Piece all = out -> {
            try {
                writeTo(out, columns, source);
            } catch (UncheckedIOException e) {
                throw e.getCause();
            }
        };
        if (isStandardOutput() || (Files.exists(path) && !Files.isRegularFile(path))) {
            try (OutputFile stream = isStandardOutput() ? OutputFile.standardOutput() : OutputFile.open(path)) {
                stream.append(all);
            }
            return;
        }
        try {
            replaceFile(all);
        } catch (IOException e) {
            throw StoreException.cannotWrite(path, e);
        }
    }

    private void replaceFile(OutputFile.Piece all) throws IOException {
        boolean exists = Files.exists(path);
        Path target = exists ? path.toRealPath() : path;
        Path part = target.resolveSibling("weft-" + UUID.randomUUID() + ".part");
        part.toFile().deleteOnExit(); // Also after Ctrl-C.
        try (FileOutputStream out = new FileOutputStream(part.toFile())) {
            if (exists && Files.getFileAttributeView(part, PosixFileAttributeView.class) != null) {
                Files.setPosixFilePermissions(part, Files.getPosixFilePermissions(target));
            }
            all.writeTo(out);
            out.getFD().sync();
        }
        Files.move(part, target, StandardCopyOption.ATOMIC_MOVE);
    }

    private void writeTo(OutputStream out, List<String> columns, Consumer<Records> source) throws IOException {
        OutputStream unclosed = new BufferedOutputStream(out, 1 << 16) {
            @Override
            public void close() throws IOException {
                flush();
            }
        };
        if (isTable()) {
            try (CsvTable table = CsvTable.begin(unclosed, columns)) {
                source.accept(recordsIn(values -> table.add(values.stream()
                        .map(value -> Objects.toString(value, ""))
                        .toList())));
            }
        } else {
            try (JsonGenerator json = JsonLines.FACTORY.createGenerator(unclosed)) {
                source.accept(recordsIn(values -> writeLine(columns, values, json)));
            }
        }
    }

    private static Records recordsIn(Format format) {
        return values -> {
            try {
                format.write(values);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }

    private static void writeLine(List<String> columns, List<?> values, JsonGenerator json) throws IOException {
        int error = columns.indexOf(ERROR);
        json.writeStartObject();
        for (int i = 0; i < columns.size(); i++) {
            if (i == error) {
                json.writeObjectFieldStart(ERROR);
                json.writeObjectField("code", values.get(i));
                json.writeObjectField("message", values.get(i + 1));
                json.writeEndObject();
            } else if (error < 0 || i != error + 1) {
                json.writeObjectField(columns.get(i), values.get(i));
            }
        }
        json.writeEndObject();
        json.writeRaw('\n');
    }
}
