package weft.store.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weft.http.url.ListedUrl;
import weft.lists.Row;
import weft.store.RowStatus;
import weft.store.io.Digests;
import weft.store.io.LongMap;

/** Checks the file names that a list gives. Each belongs to the first row that has it, whichever is fetched first. */
final class GivenNames {
    private static final int LONGEST_PART = 255;
    private static final int LONGEST = 1024;
    private static final Pattern UNSAFE = Pattern.compile("^/|^[a-zA-Z]:/|/$|(^|/)(\\.\\.|\\.weft-[^/]*)(/|$)|\\p{Cc}");

    private final Set<String> ofOutputs;
    private final LongMap firstRows = new LongMap();

    /** No row may take the name of the list, of the records or of the archive, if those are in the folder. */
    GivenNames(Path folder, List<Path> ownFiles) {
        Path root = folder.toAbsolutePath().normalize();
        this.ofOutputs = ownFiles.stream()
                .map(file -> root.relativize(file.toAbsolutePath().normalize()).toString())
                .collect(Collectors.toSet());
    }

    /** For every row, in the list's order. */
    void note(Row row, String cell) {
        long key = Digests.key(tidy(cell));
        if (firstRows.get(key) == 0) {
            firstRows.put(key, row.number());
        }
    }

    /** The name within the folder. */
    String of(Row row, String cell) throws RowFault {
        String name = tidy(cell);
        if (name.isEmpty() || name.equals(".")) {
            throw new RowFault(RowStatus.NAME, "The row gives no name for its file");
        }
        if (UNSAFE.matcher(name).find()
                || ofOutputs.stream().anyMatch(output -> (name + ".").startsWith(output + "."))) {
            throw new RowFault(
                    RowStatus.NAME,
                    "The name leads out of the folder, has a control character, or is that of one of the job's own files");
        }
        if (name.getBytes(UTF_8).length > LONGEST
                || Stream.of(name.split("/", 0)).anyMatch(part -> part.getBytes(UTF_8).length > LONGEST_PART)) {
            throw new RowFault(RowStatus.NAME, "The name is too long");
        }
        long first = firstRows.get(Digests.key(name));
        if (first != row.number()) {
            throw new RowFault(RowStatus.NAME, "Row " + first + " has the same name");
        }
        return name;
    }

    /** A list that was made on Windows has backslashes. */
    static String tidy(String cell) {
        return ListedUrl.trim(cell).replace('\\', '/').replaceAll("/+", "/").replaceAll("(?<![^/])\\./", "");
    }
}
