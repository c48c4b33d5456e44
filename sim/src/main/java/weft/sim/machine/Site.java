package weft.sim.machine;

/** A switch point, as rewritten code names it: a hash of its place, and two flags. */
public final class Site {
    private static final int IN_LIBRARY = 1;
    private static final int MAY_SPIN = 2;

    private Site() {}

    /** @param maySpin whether a loop over it could be waiting for another thread */
    public static int of(int method, int index, boolean inLibrary, boolean maySpin) {
        return (int) (Chance.mix(method, index) << 2) | (inLibrary ? IN_LIBRARY : 0) | (maySpin ? MAY_SPIN : 0);
    }

    static boolean isInLibrary(int site) {
        return (site & IN_LIBRARY) != 0;
    }

    static boolean maySpin(int site) {
        return (site & MAY_SPIN) != 0;
    }
}
