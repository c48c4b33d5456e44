package weft.sim.machine;

/** Unwinds a thread whose host has crashed, or whose simulation has ended, so that it lets go of its locks. */
public final class HostStopped extends Error {
    private static final long serialVersionUID = 1;

    public HostStopped(HostProcess host) {
        super("The simulated host '" + host.name() + "' has stopped", null, false, false);
    }
}
