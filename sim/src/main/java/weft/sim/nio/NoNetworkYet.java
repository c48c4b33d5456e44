package weft.sim.nio;

/**
 * Ends a statement of a static initialiser that each run is to repeat, with the simulated network. It is no exception, which the statement
 * might swallow, or retry for ever.
 */
final class NoNetworkYet extends LinkageError {
    private static final long serialVersionUID = 1;

    NoNetworkYet(String className) {
        super("The static initialiser of " + className
                + " has no network in a simulation, unless it only fills fields that each run renews");
    }
}
