package weft.http.call;

/**
 * How large a fetch's body may be, in decoded bytes.
 *
 * @param chosen the limit that the user has set, if any, which holds even where a body is expected to be endless
 * @param readByCaller whether the caller reads the body as it arrives, and has no list waiting for its end
 */
public record BodyLimit(long usual, long chosen, boolean readByCaller) {
    public static BodyLimit of(long bytes) {
        return new BodyLimit(bytes, bytes, false);
    }

    public BodyLimit withoutDefault() {
        return new BodyLimit(chosen, chosen, readByCaller);
    }
}
