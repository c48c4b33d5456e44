package weft.sim.machine;

import weft.sim.tcp.Node;

/** A host from one start to its crash. As a process does, it has threads and memory of its own. */
public final class HostProcess {
    private final Node.Life life;
    private final Locals locals = new Locals();
    boolean stopped;

    public HostProcess(Node.Life life) {
        this.life = life;
    }

    public Node.Life life() {
        return life;
    }

    public String name() {
        return life.node().name();
    }

    public Locals locals() {
        return locals;
    }
}
