package weft.sim.trace;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The faults and forced switches of one run. The seed draws them, and a replay takes only those that it is given.
 *
 * <p>A step's id comes from where it happens, such as a thread's third visit to an instruction, and not from the steps before it.
 * So one can be left out, and the others are still found.
 *
 * <p>A step may be needed only to make up for the seed's latencies, or for its order of threads. A <em>variant</em> of the seed
 * draws those anew, and keeps all else.
 */
public final class Steps {
    /** A token spells them from a to l. */
 public static final int VARIANTS = 12;

    private static final int ID_BITS = 30;
    private static final int RADIX = Character.MAX_RADIX;
    private static final String NO_STEPS = "none";
    private static final Pattern TOKEN = Pattern.compile("(-?\\d{1,19})([a-l]?)((?:-[0-9a-h][0-9a-z]{5})*+|-" + NO_STEPS + ")");

    private final long seed;
    private final int variant;
    private final boolean isSearch;
    private final @Nullable Set<Integer> given;
    private final Set<Integer> taken = new LinkedHashSet<>();
    private boolean ended;

    private Steps(long seed, int variant, boolean isSearch, @Nullable Collection<Integer> given) {
        this.variant = variant;
        this.seed = seed;
        this.isSearch = isSearch;
        this.given = given == null ? null : new LinkedHashSet<>(given);
    }

    /** Those of a single run. */
    public static Steps plain(long seed) {
        return new Steps(seed, 0, false, null);
    }

    /** Those of one seed of a search. */
    public static Steps searching(long seed) {
        return new Steps(seed, 0, true, null);
    }

    /** Reads a {@link #token}, or a seed alone, which stands for all of its steps. */
    public static Steps parse(String token) {
        Matcher parts = TOKEN.matcher(token.strip());
        if (!parts.matches() || new BigInteger(parts.group(1)).bitLength() >= Long.SIZE) {
            throw new IllegalArgumentException(
                    "'" + token + "' is neither a seed nor a token from a report, such as 17 or 17-0k3f9a");
        }
        List<Integer> ids = new ArrayList<>();
        for (String id : parts.group(3).split("-", -1)) {
            if (!id.isEmpty() && !id.equals(NO_STEPS)) {
                ids.add((int) Long.parseLong(id, RADIX));
            }
        }
        int variant = parts.group(2).isEmpty() ? 0 : parts.group(2).charAt(0) - 'a' + 1;
        return new Steps(
                Long.parseLong(parts.group(1)), variant, true, parts.group(3).isEmpty() ? null : ids);
    }

    /** For a replay of the same seed. */
    public Steps only(Collection<Integer> ids, int otherVariant) {
        return new Steps(seed, otherVariant, isSearch, ids);
    }

    /** 0 for the seed itself. */
    public int variant() {
        return variant;
    }

    public long seed() {
        return seed;
    }

    public boolean isSearch() {
        return isSearch;
    }

    public boolean isReplay() {
        return given != null;
    }

    /** Returns whether to take a step that the seed has drawn. The key must be well mixed. */
    public boolean take(long key) {
        int id = (int) (key >>> (Long.SIZE - ID_BITS));
        boolean takes = !ended && (given == null || given.contains(id));
        if (takes) {
            taken.add(id);
        }
        return takes;
    }

    /** What follows is only clean-up, and takes no steps. */
    public void end() {
        ended = true;
    }

    public List<Integer> taken() {
        return List.copyOf(taken);
    }

    /** Whether a replay has never come to one of its steps. */
    public boolean missedAny() {
        return given != null && taken.size() < given.size();
    }

    /** The seed and, for a replay, the steps that it has taken. */
 public String token() {
 if (given == null) { return String.valueOf(seed); }
        return seed + (variant == 0 ? "" : Character.toString('a' + variant - 1)) + "-"
                + (taken.isEmpty() ? NO_STEPS : taken.stream().map(Steps::spell).collect(Collectors.joining("-")));
    }

    private static String spell(int id) {
        String digits = Integer.toString(id, RADIX);
        return "0".repeat(6 - digits.length()) + digits;
    }
}
