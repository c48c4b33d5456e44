package weft.sim.machine;

import java.util.List;
import weft.sandbox.Sandbox;
import weft.sim.classes.CallSite;
import weft.sim.nio.MemoryTransport;
import weft.sim.tcp.Names;

/** What a machine needs of the simulation that runs on it. */
public abstract class Owner extends Sandbox {
    protected Owner() {}

    @Override
    public abstract MemoryTransport transport();

    public abstract Names names();

    /** Whether the class comes from the same folder or jar as the script, and so is part of the test. */
    public abstract boolean isScriptsCode(Class<?> type);

    /** The instance of the test's class, or else the script. */
    public abstract Object test();

    /** The test's methods that wait for the simulation. None, if JUnit has started it. */
    public abstract List<CallSite> callers();

    /** Notes a static field of main code in which the run does not have what another test has left. */
    public abstract void leftOut(String field);

    /** Adds a line to the trace, as the calling host's. */
    public abstract void log(String text);

    /** Adds a forced switch to the trace, with the caller's line of code. */
    protected abstract void switchedOut(HostProcess host, String text);

    protected abstract void switchedIn(HostProcess host, String text);

    /** Notes something that the seed does not decide. Thread-safe. */
    public abstract void escaped(String what);

    /** Ends the simulation with that failure. Does not switch. */
    public abstract void fail(Throwable failure);

    /** Whether the script has been told to stop, because the run has failed. */
    protected abstract boolean hasFailed();

    /** The calling host has called {@code System.exit}. */
    public abstract void exit(int status);

    /** Whether it is time to give up on a run whose clock has moved so many times. */
    protected abstract boolean isOverdue(long moves);

    /** Ends a simulation that will not end by itself. For the bare carrier. */
    protected abstract void giveUp(String why);
}
