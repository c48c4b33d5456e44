package weft.sim.tcp;

/** One direction of a host's line. Its connections take turns at it. */
final class Link {
    private long freeAt;

    /** Whether more than a second's worth is queued. */
    boolean isJammed(long now) {
        return freeAt - now > 1_000_000_000L;
    }

    /** Returns when so many bytes will have passed. */
    long pass(long now, int bytes, long bytesPerSecond) {
        if (bytesPerSecond == Node.UNLIMITED) {
            return now;
        }
        freeAt = Math.max(now, freeAt) + bytes * 1_000_000_000L / bytesPerSecond;
        return freeAt;
    }
}
