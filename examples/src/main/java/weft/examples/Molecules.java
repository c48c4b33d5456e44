package weft.examples;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/** Ordinary parsers, which read lines as they please, return each atom's x, and throw at what they cannot read. */
final class Molecules {
    private static final Set<String> OTHER_PDB_RECORDS = Set.of("""
            HEADER OBSLTE TITLE SPLIT CAVEAT COMPND SOURCE KEYWDS EXPDTA NUMMDL MDLTYP AUTHOR REVDAT SPRSDE JRNL REMARK
            DBREF DBREF1 DBREF2 SEQADV SEQRES MODRES HET HETNAM HETSYN FORMUL HELIX SHEET TURN SSBOND LINK CISPEP SITE
            CRYST1 ORIGX1 ORIGX2 ORIGX3 SCALE1 SCALE2 SCALE3 MTRIX1 MTRIX2 MTRIX3 MODEL ANISOU SIGATM SIGUIJ TER ENDMDL
            CONECT MASTER END USER""".split("\\s"));

    private Molecules() {}

    static List<Double> readPdb(Iterator<String> lines) {
        List<Double> xs = new ArrayList<>();
        String previous = "the start";
        while (lines.hasNext()) {
            String line = lines.next();
            String record = line.substring(0, Math.min(6, line.length())).strip();
            if (record.equals("ATOM") || record.equals("HETATM")) {
                xs.add(Double.valueOf(line.substring(30, 38)));
            } else if (line.isBlank()) {
                require(!xs.isEmpty() || !previous.isBlank(), "a record");
            } else {
                require(OTHER_PDB_RECORDS.contains(record), "a known record");
            }
            previous = line;
        }
        require(!xs.isEmpty(), "an atom");
        return xs;
    }

    /** Reads the first molecule's atoms. */
    static List<Double> readSdf(Iterator<String> lines) {
        for (int free = 0; free < 3; free++) {
            lines.next();
        }
        String counts = lines.next();
        require(counts.strip().endsWith("V2000"), "a counts line");
        List<Double> xs = new ArrayList<>();
        for (int atoms = Integer.parseUnsignedInt(counts.substring(0, 3).strip()); atoms > 0; atoms--) {
            xs.add(Double.valueOf(lines.next().substring(0, 10)));
        }
        return xs;
    }

    private static void require(boolean found, String expected) {
        if (!found) {
            throw new IllegalArgumentException("Expected " + expected);
        }
    }
}
