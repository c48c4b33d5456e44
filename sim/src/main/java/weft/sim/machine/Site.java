package weft.sim.machine;

/** A switch point, as rewritten code names it: a hash of its place, and two flags. */
public final class Site {
    private static final int IN_LIBRARY = 1;
    private static final int ON_SHARED_STATE = 2;

    private Site() {}

    /** Shared state is a field, a monitor or a collection, as against just any call or array. */
    public static int of(int method, int index, boolean inLibrary, boolean onSharedState) {
        return (int) (Chance.mix(method, index) << 2)
                | (inLibrary ? IN_LIBRARY : 0)
                | (onSharedState ? ON_SHARED_STATE : 0);
    }

    static boolean isInLibrary(int site) {
        return (site & IN_LIBRARY) != 0;
    }

    static boolean isOnSharedState(int site) {
        return (site & ON_SHARED_STATE) != 0;
    }
}
